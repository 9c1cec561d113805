import assert from 'node:assert/strict';
import { DAY, MINUTE, SECOND } from '../../../src/schema/units.ts';
import { BY_HAND, startEngine } from '../../support/engine.ts';
import { fakeTime } from '../../support/fake-clock.ts';
import { startModelServer } from '../../support/model-server.ts';
import { until } from '../../support/until.ts';

async function setUp(script, more = {}) {
  const time = fakeTime();
  const model = await startModelServer(script);
  const a = { when: BY_HAND, do: { ask: { prompt: 'Hello' } }, notify: 'never', ...more };
  const engine = await startEngine({ time, files: model.files, automations: { a } });
  const last = async () => (await engine.history('a')).at(-1);
  return {
    time,
    model,
    engine,
    last,
    waitsFor: (reason) => until(async () => (await last()).reason === reason),
  };
}

describe('Model limits and retries', () => {
  it('calls no model for 48 slots whose Only When is false, and explains the skips', async () => {
    const more = { when: { schedule: { every: '1s' } }, only_when: [{ computer: 'another-computer' }] };
    const { time, model, engine } = await setUp('OK', more);
    await time.pass(48 * SECOND);
    const skips = await engine.finished('a');
    assert.equal(
      skips.reduce((sum, { count }) => sum + count, 0),
      48,
    );
    assert.ok(skips.every(({ reason, detail }) => reason === 'filtered' && /another-computer/.test(detail)));
    assert.equal(model.requests.length, 0);
  });

  it('tries a silent or dropped model again after 1 minute and then 5, three times in all', async () => {
    const script = [
      { text: 'Slow', hold: new Promise(() => {}) },
      { text: 'Half', cut: 'drop' },
    ];
    const { time, model, engine, last } = await setUp(script);
    let pieces = 0;
    engine.services.events.on('entry', (_id, { type }) => (pieces += type === 'delta'));
    await engine.api.runNow('a');
    await until(() => pieces > 0);
    await time.pass(5 * MINUTE);
    for (const [attempt, minutes] of [
      [2, 1],
      [3, 5],
    ]) {
      await until(async () => (await last()).attempt === attempt);
      assert.match((await last()).detail, new RegExp(`after ${minutes}m`));
      await time.pass(minutes * MINUTE);
    }
    const [run] = await engine.finished('a');
    assert.deepEqual([run.status, run.attempt, run.result, model.requests.length], ['failed', 3, null, 3]);
  });

  it('holds runs past the daily limit until the next day, with one notice, also across a restart', async () => {
    const { time, model, engine: first } = await setUp('OK', { limits: { model_runs_per_day: 2 } });
    const { notices } = await first.openWindow();
    for (let count = 0; count < 4; count++) await first.api.runNow('a');
    await until(async () => (await first.history('a'))[2].reason === 'limit');
    await time.pass(10 * SECOND);
    await until(() => notices.length > 0);
    const engine = await first.restart();
    const window = await engine.openWindow();
    await time.pass(10 * SECOND);
    assert.equal(model.requests.length, 2);
    time.jumpTo(time.now() + DAY);
    await until(() => time.pass(SECOND).then(() => model.requests.length > 2));
    assert.deepEqual(
      (await engine.finished('a', 4)).map(({ status }) => status),
      ['ran', 'ran', 'ran', 'ran'],
    );
    assert.deepEqual(
      [...notices, ...window.notices].map(({ text }) => /2 model runs for today/.test(text)),
      [true],
    );
  });

  it('pays nothing for a prompt over the token limit, and ends an answer that runs past it', async () => {
    const { model, engine } = await setUp(
      { text: 'word '.repeat(4000), hold: new Promise(() => {}) },
      { limits: { tokens: 1000 } },
    );
    assert.equal((await engine.run('a')).reason, 'limit');
    await engine.write({
      a: { when: BY_HAND, do: { ask: { prompt: 'word '.repeat(4000) } }, limits: { tokens: 1000 } },
    });
    assert.match((await engine.run('a')).error, /limit of 1,000 tokens/);
    assert.equal(model.requests.length, 1);
  });

  it('keeps a local model free while any chat is under way, and for 20 s after', async () => {
    const { time, model, engine, waitsFor } = await setUp('OK');
    const window = await engine.openWindow();
    const other = await engine.openWindow();
    for (const chatting of [true, true, true, false]) await window.api.setChatting(chatting);
    for (const chatting of [true, false, false]) await other.api.setChatting(chatting);
    other.close();
    await engine.api.runNow('a');
    await waitsFor('chatting');
    await time.pass(MINUTE);
    window.close();
    await time.pass(19 * SECOND);
    assert.equal((await engine.history('a'))[0].reason, 'chatting');
    await time.pass(2 * SECOND);
    await engine.finished('a');
    assert.equal(model.requests.length, 1);
  });

  it('pauses after two out-of-memory failures in a row, and says why', async () => {
    const full = {
      status: 500,
      error: 'model requires more system memory (9 GiB) than is available (4 GiB)',
    };
    const { time, engine } = await setUp([full, 'OK', full, full]);
    const { notices } = await engine.openWindow();
    for (let count = 0; count < 3; count++) await engine.run('a');
    assert.equal((await engine.row('a')).state, 'on');
    assert.equal((await engine.run('a')).reason, 'out_of_memory');
    assert.equal((await engine.row('a')).state, 'paused');
    await until(() => time.pass(SECOND).then(() => notices.length > 0));
    assert.match(notices[0].text, /local\/test ran out of memory twice in a row/);
  });
});
