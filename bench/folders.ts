import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tempFolder } from '../test/support/folders.ts';
import { serve } from '../test/support/processes.ts';
import { until } from '../test/support/until.ts';
import { cleanUp, cpuTimeOf, heading, median, memoryOf, repeat, row, timed } from './lib/measure.ts';

const SETTLE = 200;
const CHANGES = 40;

function fill(folder, count, prefix) {
  for (let n = 0; n < count; n++) {
    const inner = join(folder, `${prefix}-${Math.floor(n / 2500)}`, `folder-${Math.floor(n / 100)}`);
    if (n % 100 === 0) mkdirSync(inner, { recursive: true });
    writeFileSync(join(inner, `file-${n}.txt`), `${n}`);
  }
}

heading(
  'Files',
  'Ready, ms',
  'Memory before, ready and 30 s on, MB',
  'CPU for one change, ms',
  'Settled to run start, ms',
  'Runs for a burst of 10,000',
);
for (const count of [5000, 50_000]) {
  const folder = tempFolder();
  fill(folder, count, 'tree');
  const { api, child } = await serve(
    tempFolder({ 'automations/warm.yaml': { when: { folder: { path: tempFolder() } } } }),
  );
  await sleep(1000);
  const memory = [memoryOf(child.pid)];
  const text = JSON.stringify({
    when: { folder: { path: folder, recursive: true, settle: `${SETTLE}ms` } },
    notify: 'never',
  });
  const ready = await timed(() =>
    api
      .save({ scope: 'home', id: 'watch', text })
      .then(() => until(async () => (await api.show('watch')).status)),
  );
  memory.push(memoryOf(child.pid));
  await sleep(30_000);
  memory.push(memoryOf(child.pid));

  const before = cpuTimeOf(child.pid);
  const written = await repeat(CHANGES, async (n) => {
    writeFileSync(join(folder, 'tree-0/folder-0', `file-${n}.txt`), 'changed');
    return sleep(SETTLE + 150, Date.now());
  });
  const cpu = (cpuTimeOf(child.pid) - before) / CHANGES;
  const runs = (await api.history({ automation: 'watch', limit: 1000 })).toReversed();
  const late = runs.map((run, n) => Date.parse(run.started_at) - written[n] - SETTLE);

  fill(folder, 10_000, 'burst');
  await sleep(10_000);
  const bursts = (await api.history({ automation: 'watch', limit: 1000 })).length - runs.length;
  row(count, ready, memory.map(Math.round).join(', '), cpu, median(late), bursts);
  await cleanUp();
}
row('Target at 50,000', 'under 1,500', 'goes back', 'under 5', 'under 50', '1');
