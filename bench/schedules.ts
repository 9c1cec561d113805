import { setTimeout as sleep } from 'node:timers/promises';
import { tempFolder } from '../test/support/folders.ts';
import { serve } from '../test/support/processes.ts';
import { until } from '../test/support/until.ts';
import { idleSchedules } from './lib/contenders.ts';
import { cleanUp, cpuTimeOf, heading, median, percentile, repeat, row } from './lib/measure.ts';

const lateness = (runs, field) => runs.map((run) => Date.parse(run[field]) - Date.parse(run.scheduled_for));
const many = (count, automation) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`automations/job-${n}.yaml`, automation(n)]));

heading('Work', 'Measured', 'Target');
{
  const { api, child } = await serve(tempFolder(idleSchedules()));
  // The median leaves out the start, and the garbage collection that follows it.
  const idle = await repeat(7, async () => {
    const before = cpuTimeOf(child.pid);
    await sleep(10_000);
    return (cpuTimeOf(child.pid) - before) / 10;
  });
  row('CPU a second, idle with 1,000 schedules, ms', median(idle), 'under 1');
  await api.save({
    scope: 'home',
    id: 'tick',
    text: 'when: { schedule: { every: 1s } }\ndo: { command: "true" }',
  });
  await sleep(30_500);
  const late = lateness(await api.history({ automation: 'tick', limit: 100 }), 'started_at');
  row(
    'Slot to run start among them, median and worst of 30, ms',
    `${median(late)} and ${percentile(late, 1)}`,
    'under 20',
  );
  await cleanUp();
}

/** In a fresh engine, whose code is still cold. */
async function untilAllQueued(count) {
  // Each has a pattern of its own, so none can use what was worked out for another.
  const cron = (n) => `* * * * 0-6,${n.toString(7).replaceAll(/\B/g, ',')}`;
  const { api } = await serve(
    tempFolder(many(count, (n) => ({ when: { schedule: { cron: cron(n) } }, do: { command: 'true' } }))),
  );
  await sleep(10_000);
  const slot = new Date(Math.ceil(Date.now() / 60_000) * 60_000);
  await sleep(slot - Date.now() + 3000);
  const runs = await until(
    async () =>
      [await api.history({ limit: count })].find((all) => all.at(-1)?.scheduled_for === slot.toISOString()),
    50_000,
  );
  await cleanUp();
  return Math.max(...lateness(runs, 'queued_at'));
}

const times = await repeat(5, () => untilAllQueued(1000));
row(
  '1,000 due at once, until the last is queued, median and worst of 5, ms',
  `${median(times)} and ${percentile(times, 1)}`,
  'under 100',
);
row('10,000 due at once, ms', await untilAllQueued(10_000), '');
