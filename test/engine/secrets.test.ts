import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { Mask } from '../../src/engine/secrets/mask.ts';
import { BY_HAND, node, startEngine } from '../support/engine.ts';
import { startServer } from '../support/http.ts';
import { until } from '../support/until.ts';

const using = (code, more = {}) => ({
  when: BY_HAND,
  do: { command: node(code), env: { KEY: '{{secrets.KEY}}' }, ...more },
});
const firstLetter = (more = {}) => using('console.log(process.env.KEY[0])', more);

describe('A secret', () => {
  it('comes from the environment, then the editor, then the file', async () => {
    const engine = await startEngine({ automations: { job: firstLetter() } });
    assert.match((await engine.row('job')).problem, /KEY is not set/);
    assert.equal((await engine.run('job')).reason, 'missing_secret');
    await engine.api.setSecret('KEY', 'file-value');
    assert.deepEqual([(await engine.row('job')).problem, (await engine.run('job')).result], [null, 'f']);
    await engine.openWindow({ secrets: { KEY: 'window-value' } });
    assert.equal((await engine.run('job')).result, 'w');
    assert.equal(
      (await (await engine.restart({ env: { UNPROMPTED_SECRET_KEY: 'env-value' } })).run('job')).result,
      'e',
    );
  });

  it('that looks like the year leaves the time of an event whole', async () => {
    const engine = await startEngine({
      automations: { job: { when: BY_HAND, do: { command: node('console.log(1)') } } },
      env: { UNPROMPTED_SECRET_PIN: new Date().toISOString().slice(0, 4) },
    });
    const run = await engine.run('job');
    assert.deepEqual([run.status, (await engine.api.getRun(run.id)).event.fired_at], ['ran', run.queued_at]);
  });

  it('that only the editor has makes a run wait for a window', async () => {
    const first = await startEngine({ automations: { job: firstLetter() } });
    await first.openWindow({ secrets: { KEY: 'window-value' } });
    const engine = await first.restart();
    assert.deepEqual((await engine.api.windowNeeds()).secrets, ['KEY']);
    await engine.api.runNow('job');
    await until(async () => (await engine.history())[0].reason === 'no_window');
    await engine.openWindow({ secrets: { KEY: 'window-value' } });
    assert.equal((await engine.finished('job'))[0].result, 'w');
  });

  it("of an agent's own comes before the shared one under run_as", async () => {
    const engine = await startEngine({
      automations: { shared: firstLetter(), own: firstLetter({ run_as: 'bot' }) },
      files: { 'agents/bot.md': 'Help.' },
    });
    await engine.api.setSecret('KEY', 'shared-value');
    await engine.api.setSecret('bot/KEY', 'own-value');
    assert.deepEqual([(await engine.run('shared')).result, (await engine.run('own')).result], ['s', 'o']);
  });

  it('is in no file of the home but the owner-only one, even when printed in pieces', async () => {
    const inPieces =
      'const k = process.env.KEY; process.stdout.write("x".repeat(2000) + k.slice(0, 5)); setTimeout(() => console.log(k.slice(5)), 50)';
    const engine = await startEngine({
      automations: {
        pieces: using(inPieces),
        fails: using('console.error(process.env.KEY); process.exit(1)'),
      },
    });
    await engine.api.setSecret('KEY', 'hunter2-secret');
    const { entries } = await engine.api.getRun((await engine.run('pieces')).id);
    assert.match(
      entries
        .filter(({ type }) => type === 'output')
        .map(({ text }) => text)
        .join(''),
      /^x+•+\s*$/,
    );
    await engine.run('fails');
    await engine.stop();
    const files = readdirSync(engine.home, { recursive: true }).filter((name) =>
      statSync(join(engine.home, name)).isFile(),
    );
    assert.deepEqual(
      files.filter((name) => readFileSync(join(engine.home, name), 'latin1').includes('hunter2')),
      ['secrets.json'],
    );
    if (process.platform !== 'win32')
      assert.equal(statSync(join(engine.home, 'secrets.json')).mode & 0o077, 0);
  });

  it('is masked as a server says it back', async () => {
    const site = await startServer(({ url, headers }) => {
      const key = new URL(url, site.url).searchParams.get('key') ?? '';
      const json = JSON.stringify(key).replaceAll('/', '\\/').replaceAll('é', '\\u00e9');
      return { status: 404, body: [url, headers['x-key'], new URLSearchParams({ key }), json].join(' ') };
    });
    const request = {
      url: `${site.url}/{{secrets.KEY}}?key={{secrets.KEY}}`,
      headers: { 'X-Key': '{{secrets.KEY}}' },
    };
    const engine = await startEngine({
      automations: {
        key: { when: BY_HAND, do: { http: request } },
        hook: { when: BY_HAND, do: { http: { url: '{{secrets.HOOK}}' } } },
      },
    });
    await engine.api.setSecret('KEY', "hunter2 it's/é+&");
    await engine.api.setSecret('HOOK', `${site.url}/hooks/hunter2AbCdEfGhIjKl`);
    for (const id of ['key', 'hook']) {
      const run = await engine.run(id);
      assert.match(run.error, /answered 404.*••••••/);
      assert.doesNotMatch(JSON.stringify(await engine.api.getRun(run.id)), /hunter2/);
    }
  });

  it('that is an address does not hide its ordinary path', () => {
    const mask = new Mask();
    mask.add('https://example.com/api/v2/items');
    assert.equal(mask.text('GET /api/v2/items'), 'GET /api/v2/items');
  });

  it('is masked in a stream wherever the stream is cut', () => {
    const letters = (minLength, maxLength) =>
      fc.string({ unit: fc.constantFrom('a', 'b', '/'), minLength, maxLength });
    const property = fc.property(
      letters(4, 6),
      fc.array(letters(0, 5), { maxLength: 12 }),
      (secret, pieces) => {
        const mask = new Mask();
        mask.add(secret);
        let shown = '';
        let held = '';
        for (const piece of pieces) {
          const [safe, rest] = mask.splitSafely(held + piece);
          shown += safe;
          held = rest;
        }
        assert.equal(shown + held, mask.text(pieces.join('')));
      },
    );
    fc.assert(property, { seed: 4, numRuns: 1000 });
  });

  it('is looked for in any JSON that spells it, by whatever escapes', () => {
    const text = (minLength) => fc.string({ unit: fc.constantFrom(...'ab/"\\\né'), minLength, maxLength: 5 });
    const spellings = [
      (json) => json,
      (json) => json.replaceAll('/', '\\/'),
      (json) => json.replaceAll('é', '\\u00e9'),
      // JSON within a string, as a wrapped payload has it.
      (json) => JSON.stringify([json]),
    ];
    const property = fc.property(text(4), text(0), fc.constantFrom(...spellings), (secret, beside, spell) => {
      const mask = new Mask();
      mask.add(secret);
      const json = spell(JSON.stringify([beside + secret + beside]));
      const value = JSON.parse(json);
      assert.notDeepEqual(mask.json(value), value);
      assert.ok(mask.mayBeIn(json));
    });
    fc.assert(property, { seed: 5, numRuns: 1000 });
  });
});
