import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { BY_HAND } from '../test/support/engine.ts';
import { tempFolder, writeFiles } from '../test/support/folders.ts';
import { runCli, serve } from '../test/support/processes.ts';
import { fillHistory } from './lib/history.ts';
import { cleanUp, heading, median, repeat, row, timed } from './lib/measure.ts';

/** Milliseconds from starting the process to its exit. */
async function timeOf(home, args) {
  let ended;
  const took = await timed(async () => (ended = await runCli(home, args)));
  if (ended.status !== 0) throw new Error(`${args.join(' ')} failed: ${ended.stderr}${ended.stdout}`);
  return took;
}

const yearly = (n) => ({
  name: `Report ${n}`,
  when: { schedule: { cron: `${n % 60} ${n % 24} 29 2 *` } },
  do: { command: `git log -${n + 1}` },
});

const rows = new Map();
const SIZES = [100, 1000];
for (const count of SIZES) {
  const note = (name, took) => rows.set(name, [...(rows.get(name) ?? []), took]);
  const home = tempFolder({ 'automations/quick.yaml': { when: BY_HAND, do: { command: 'git --version' } } });
  await fillHistory(home, count * 10);
  for (let n = 0; n < count; n++) writeFiles(home, { [`automations/report-${n}.yaml`]: yearly(n) });
  await serve(home);
  note('node -e 0', median(await repeat(7, () => timed(() => spawnSync(process.execPath, ['-e', '0'])))));
  for (const line of ['list', 'list --json', 'history', 'check', 'run quick --wait'])
    note(line, median(await repeat(7, () => timeOf(home, line.split(' ')))));
  const file = join(tempFolder(), 'export.yaml');
  note('export', await timeOf(home, ['export', '--output', file]));
  const empty = tempFolder();
  await serve(empty);
  note('import', await timeOf(empty, ['import', file]));
  await cleanUp();
}

heading('Command, with an engine running', ...SIZES.map((n) => `${n} automations and ${n * 10} runs, ms`));
for (const [line, times] of rows) row(`\`${line}\``, ...times);
row('Target for `list`', '', 'under 150');
