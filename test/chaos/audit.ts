import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { until } from '../support/until.ts';

const NAME_OF = {
  webhook: ({ webhook }) => webhook.body.name,
  folder: ({ file }) => file.name,
  stream: ({ sse }) => sse.data,
  schedule: ({ schedule }) => schedule?.scheduled_for,
};

const historyOf = async (api, automation) =>
  (await api.history({ automation, limit: 10_000_000 })).toReversed();

function stillAlive(pids, command) {
  const { stdout } = spawnSync('ps', ['-A', '-o', 'pid=,args='], { encoding: 'utf8' });
  const ours = new Set(pids);
  // A pid may have been reused since, so the command must match too.
  return stdout.split('\n').filter((line) => ours.has(Number.parseInt(line, 10)) && line.includes(command));
}

/** Lets the engine catch up, then checks its promises against the world's ledger. Gives the counts. */
export async function audit(world, api, spawners) {
  for (const [source, names] of Object.entries(world.given)) {
    await until(async () => (await historyOf(api, source)).length >= names.length, 300_000);
  }
  await api.setPaused(['schedule', 'stubborn'], true);
  await api.stop('stubborn');
  await until(
    async () => [await api.status()].some(({ running, waiting }) => running + waiting === 0),
    300_000,
  );

  const starts = world.starts();
  const started = new Set(starts);
  assert.equal(started.size, starts.length, 'An action started twice');
  const counts = { events: 0, interrupted: 0, processes: world.processes().length };
  const recorded = new Set();
  for (const [source, nameOf] of Object.entries(NAME_OF)) {
    const names = [];
    for (const run of await historyOf(api, source)) {
      const name = nameOf((await api.getRun(run.id)).event);
      names.push(name);
      recorded.add(name);
      if (run.reason === 'interrupted') counts.interrupted++;
      else if (run.status === 'ran') assert.ok(started.has(name), `${name} is said to have run, and did not`);
      else
        assert.ok(
          source === 'schedule' && run.status === 'skipped',
          `${name} ended as ${run.status}: ${run.error ?? run.detail}`,
        );
    }
    counts.events += names.length;
    if (source !== 'schedule')
      assert.deepEqual(
        names.toSorted(),
        world.given[source].toSorted(),
        `Not one run for each ${source} event`,
      );
  }
  assert.deepEqual(
    starts.filter((name) => !recorded.has(name)),
    [],
    'An action started that has no record',
  );

  const slots = await historyOf(api, 'schedule');
  const times = slots.map((run) => Date.parse(run.scheduled_for));
  const accounted = slots.reduce((sum, { count }) => sum + count, 0);
  assert.equal(
    accounted,
    (Math.max(...times) - times[0]) / 1000 + slots[0].count,
    'Not every slot is accounted for once',
  );
  const left = [...stillAlive(world.processes(), 'sleep 1000'), ...stillAlive(spawners, 'spawner.cjs')];
  assert.deepEqual(left, [], 'A process was left behind');
  return counts;
}
