import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { admit } from '../../../src/engine/queue/admit.ts';
import { DAY, HOUR } from '../../../src/schema/units.ts';
import { BY_HAND, node, startEngine } from '../../support/engine.ts';
import { fakeTime } from '../../support/fake-clock.ts';
import { until } from '../../support/until.ts';

async function start(retention, automations = { a: { when: BY_HAND }, b: { when: BY_HAND } }) {
  const time = fakeTime();
  const engine = await startEngine({ time, automations, files: { 'config.yaml': { retention } } });
  const runTimes = async (id, times) => {
    const ids = [];
    while (ids.length < times) ids.push((await engine.run(id)).id);
    return ids;
  };
  const kept = async (id) => (await engine.history(id)).map((run) => run.id);
  return { ...engine, time, runTimes, kept, prune: () => time.pass(11_000) };
}

/** Gives an automation events with these texts, all in one transaction. */
function emit(services, id, texts) {
  const { plan } = services.automations.get(`home:${id}`);
  return services.store.write(() => texts.map((text) => admit(services, plan, { values: { text } })));
}

describe('Retention', () => {
  it('keeps the newest runs of each automation', async () => {
    const { runTimes, kept, prune } = await start({ runs: 3 });
    const [ofA, ofB] = [await runTimes('a', 5), await runTimes('b', 2)];
    await prune();
    assert.deepEqual([await kept('a'), await kept('b')], [ofA.slice(2), ofB]);
  });

  it('trims a flood as it goes', async () => {
    const { api, kept, time } = await start({ runs: 3 });
    const runs = await Promise.all(Array.from({ length: 500 }, () => api.runNow('a')));
    await time.pass(1);
    assert.deepEqual(
      await kept('a'),
      runs.slice(-3).map(({ id }) => id),
    );
  });

  it('trims a flood of skips that share no record', async () => {
    const only_when = ['a', 'b'].map((contains) => ({ value: 'text', contains }));
    const { services, kept, time } = await start({ runs: 3 }, { a: { when: BY_HAND, only_when } });
    await emit(
      services,
      'a',
      Array.from({ length: 500 }, (_, n) => 'ab'[n % 2]),
    );
    await time.pass(1);
    assert.equal((await kept('a')).length, 3);
  });

  it('keeps a file of large events until the last of its runs goes', async () => {
    const { services, api, history, home, time, prune } = await start({ runs: 2 });
    const large = (name) => `${name} é ${'x'.repeat(5000)}`;
    await emit(services, 'a', [large('one')]);
    await time.pass(1000);
    await emit(services, 'a', [large('two'), large('three'), large('four')]);
    await emit(services, 'b', [large('five')]);
    const files = () => readdirSync(join(home, 'parts')).length;
    assert.equal(files(), 3);
    await prune();
    await until(() => files() === 2);
    await api.delete('b');
    assert.equal(files(), 1);
    assert.deepEqual(
      (await history()).map(({ result }) => result),
      [large('three'), large('four')],
    );
  });

  it('removes runs after 90 days, but for the last success', async () => {
    const { runTimes, kept, prune, time } = await start({});
    const old = await runTimes('a', 3);
    time.jumpTo(time.now() + 89 * DAY);
    const newer = await runTimes('b', 2);
    time.jumpTo(time.now() + DAY + HOUR);
    await prune();
    assert.deepEqual([await kept('a'), await kept('b')], [old.slice(2), newer]);
  });

  it('removes the oldest runs and their files past the disk cap', async () => {
    const large = { when: BY_HAND, do: { command: node('console.log("x".repeat(100000))') } };
    const { runTimes, kept, prune, home } = await start({ disk: '500KB' }, { large });
    const ids = await runTimes('large', 4);
    await prune();
    assert.deepEqual(await kept('large'), ids.slice(2));
    await until(() => readdirSync(join(home, 'runs')).join() === ids.slice(2).join());
  });
});
