import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import { SECOND } from '../../../src/schema/units.ts';
import { BY_HAND, node, startEngine } from '../../support/engine.ts';
import { fakeTime } from '../../support/fake-clock.ts';
import { tempFolder, writeFiles } from '../../support/folders.ts';
import { startModelServer } from '../../support/model-server.ts';
import { until } from '../../support/until.ts';

const saying = (word) => ({ when: BY_HAND, do: { command: node(`console.log("${word}")`) } });
const ids = async (engine) => (await engine.api.list()).map(({ id }) => id).join();

describe('Definitions', () => {
  it("need attention for as long as their agent's knowledge is missing", async () => {
    const notes = tempFolder();
    const style = join(notes, 'later', 'style.md');
    const using = (name) => ({ when: BY_HAND, do: { agent: { name, instructions: 'Write' } } });
    const model = await startModelServer();
    const engine = await startEngine({
      automations: { lacking: using('scribe'), sound: using('reader') },
      files: {
        ...model.files,
        'agents/scribe.md': `---\nknowledge: [beside.txt, ${JSON.stringify(style)}]\n---\nWrite.`,
        'agents/reader.md': '---\nknowledge: beside.txt\n---\nRead.',
        'agents/beside.txt': 'Be brief.',
      },
    });
    const { state, problem } = await engine.row('lacking');
    assert.deepEqual(
      [state, problem, (await engine.row('sound')).problem],
      ['needs_attention', `The knowledge file ${style} of the agent scribe is missing`, null],
    );
    let told = false;
    engine.services.events.on('rowsChanged', () => (told = true));
    writeFiles(notes, { 'later/style.md': 'Be plain.' });
    await until(async () => told && (await engine.row('lacking')).state === 'on');
  });

  it('are checked for what a workflow names, also one that no automation calls', async () => {
    const calling = (name) => ({ steps: [{ id: 'call', workflow: { name } }] });
    const { api, home } = await startEngine({
      files: { 'workflows/a.yaml': calling('b'), 'workflows/b.yaml': calling('a') },
    });
    assert.match((await api.checkAll())[0].problems[0].message, /cycle: a → b → a/);
    const { problems } = await api.check(join(home, 'workflows/b.yaml'), stringify(calling('gone')));
    assert.deepEqual(
      [problems[0].line, problems[0].message],
      [4, 'The workflow "gone" is missing, or its file has an error'],
    );
  });

  it('are picked up as they are added, edited and removed', async () => {
    const engine = await startEngine();
    writeFiles(engine.home, { 'automations/a.yaml': saying('one') });
    await until(async () => (await ids(engine)) === 'a');
    writeFiles(engine.home, { 'automations/a.yaml': { ...saying('two'), name: 'Two' } });
    await until(async () => (await engine.row('a')).name === 'Two');
    assert.equal((await engine.run('a')).result, 'two');
    rmSync(join(engine.home, 'automations/a.yaml'));
    await until(async () => (await ids(engine)) === '');
    assert.equal((await engine.history('a')).length, 1);
  });

  it('are read again after an edit that keeps the size and the modification time', async () => {
    const first = await startEngine({ automations: { a: saying('one') } });
    const file = join(first.home, 'automations/a.yaml');
    utimesSync(file, 1000, 1000);
    // Only the times of a file that has been left alone are relied on.
    await sleep(3100);
    await first.services.catalog.refresh();
    await first.stop();
    writeFiles(first.home, { 'automations/a.yaml': saying('two') });
    utimesSync(file, 1000, 1000);
    assert.equal((await (await first.restart()).run('a')).result, 'two');
  });

  it('are picked up in a workspace that had no automations folder yet', async () => {
    const folder = tempFolder();
    const engine = await startEngine();
    const window = await engine.openWindow({ folders: [folder] });
    writeFiles(folder, { '.vscode/automations/a.yaml': saying('one') });
    await until(async () => (await ids(engine)) === 'a');
    window.close();
    await until(async () => (await ids(engine)) === '');
  });

  it('that are broken need attention, are left as they are, and stop no other', async () => {
    const automations = {
      cut: 'when:\n  schedule: { every: ',
      good: saying('fine'),
      huge: '#'.repeat(2_000_000),
      latin: Buffer.from('name: caf\xe9', 'latin1'),
      twin: saying('a'),
    };
    const engine = await startEngine({ automations, files: { 'automations/twin.yml': saying('b') } });
    const problems = Object.fromEntries((await engine.api.list()).map(({ id, problem }) => [id, problem]));
    assert.match(problems.cut, /^line \d/);
    assert.match(problems.huge, /larger than 1 MB/);
    assert.match(problems.latin, /not saved as UTF-8/);
    assert.match(problems.twin, /has the same id/);
    assert.equal((await engine.row('cut')).group, 'Schedules');
    assert.equal((await engine.run('good')).result, 'fine');
    await assert.rejects(engine.run('cut'), /can't run. Line/);
    assert.equal(readFileSync(join(engine.home, 'automations/cut.yaml'), 'utf8'), automations.cut);
  });

  it('do not run on a store from a newer version, which is left as it is, and each says why', async () => {
    const snapshot = 'unprompted-store 99 anything';
    const engine = await startEngine({
      automations: { a: saying('one') },
      files: { 'store/snapshot': snapshot },
    });
    assert.match((await engine.row('a')).problem, /newer version/);
    await assert.rejects(engine.run('a'), /newer version/);
    await engine.stop();
    assert.equal(readFileSync(join(engine.home, 'store/snapshot'), 'utf8'), snapshot);
  });

  it('keep the last sound config.yaml in force while it is broken', async () => {
    const first = await startEngine({ files: { 'config.yaml': { retention: { runs: 5000 } } } });
    await first.stop();
    writeFileSync(join(first.home, 'config.yaml'), 'retention: [');
    const second = await first.restart();
    assert.match((await second.api.status()).problems[0], /config.yaml line/);
    assert.equal(second.services.config.current.retention.runs, 5000);
  });

  for (const roots of [0, 3]) {
    it(`of the home run once with ${roots} workspace folders open in each of two windows`, async () => {
      const time = fakeTime();
      const engine = await startEngine({
        time,
        automations: { a: { when: { schedule: { every: '10s' } } } },
      });
      const folders = Array.from({ length: roots }, () => tempFolder());
      await Promise.all([engine.openWindow({ folders }), engine.openWindow({ folders })]);
      await time.pass(15 * SECOND);
      assert.deepEqual(
        (await engine.history()).map(({ status }) => status),
        ['ran'],
      );
    });
  }

  it('with one id in two scopes must be named by key', async () => {
    const folder = tempFolder({ '.vscode/automations/a.yaml': saying('project') });
    const engine = await startEngine({ automations: { a: saying('home') } });
    await engine.openWindow({ folders: [folder] });
    await assert.rejects(engine.run('a'), { code: 'usage', message: /more than one/ });
    assert.equal((await engine.run('home:a')).result, 'home');
  });

  it('are saved only over the text that their author saw', async () => {
    const { api } = await startEngine();
    const text = stringify({ name: 'My Job!', ...saying('one') });
    const { id, file } = await api.save({ scope: 'home', text });
    assert.deepEqual([id, (await api.save({ scope: 'home', text })).id], ['my-job', 'my-job-2']);
    writeFileSync(file, `${text}# a note\n`);
    await assert.rejects(api.save({ scope: 'home', id, text: stringify(saying('two')), replaces: text }), {
      code: 'conflict',
    });
    await assert.rejects(api.save({ scope: 'home', id: '../outside', text }), /can't be the name of a file/);
    assert.match(readFileSync(file, 'utf8'), /a note/);
  });

  it('take their history and state with them when deleted', async () => {
    const engine = await startEngine({ automations: { a: saying('one') } });
    await engine.run('a');
    await engine.api.setPaused(['a'], true);
    await engine.api.delete('a');
    assert.deepEqual(
      [existsSync(join(engine.home, 'automations/a.yaml')), await engine.history()],
      [false, []],
    );
    await engine.write({ a: saying('two') });
    assert.equal((await engine.row('a')).state, 'on');
  });
});
