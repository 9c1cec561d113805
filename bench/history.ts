import { statSync } from 'node:fs';
import { join } from 'node:path';
import { Store } from '../src/engine/store/store.ts';
import { BY_HAND } from '../test/support/engine.ts';
import { tempFolder } from '../test/support/folders.ts';
import { runCli, serve } from '../test/support/processes.ts';
import { fillHistory } from './lib/history.ts';
import { cleanUp, heading, median, repeat, row, timed } from './lib/measure.ts';

heading(
  'Runs',
  'Store, MB',
  'Open, ms',
  'Slowest page, ms',
  'Slowest search, ms',
  'A stored run, ms',
  '`history` command, ms',
);
for (const count of [0, 10_000, 100_000]) {
  const home = tempFolder({
    'automations/job-0.yaml': { when: BY_HAND },
    'automations/quiet.yaml': { when: BY_HAND, notify: 'never' },
  });
  await fillHistory(home, count);
  const open = await repeat(5, () => timed(async () => (await Store.open(join(home, 'store'))).close()));
  const { api } = await serve(home);
  const slowest = async (queries) => {
    const times = await repeat(queries.length, async (n) =>
      median(await repeat(5, () => timed(() => api.history({ limit: 100, ...queries[n] })))),
    );
    return Math.max(...times);
  };
  const pages = await slowest([
    {},
    { before: count / 2 },
    { before: 200 },
    { automation: 'job-0' },
    { statuses: ['failed'] },
    { statuses: ['stopped'] },
    { unread: true },
  ]);
  const searches = await slowest([
    { search: 'release' },
    { search: 'nowhere to be found' },
    { search: 'status' },
  ]);
  const runs = await repeat(400, () => timed(async () => api.waitFor((await api.runNow('quiet')).id)));
  const command = await repeat(7, () => timed(() => runCli(home, ['history'])));
  row(
    count,
    statSync(join(home, 'store/snapshot')).size / 2 ** 20,
    median(open),
    pages,
    searches,
    median(runs.slice(200)),
    median(command),
  );
  await cleanUp();
}
row('Target at 100,000', '', 'under 200', 'under 100', 'under 100', 'as at 0', '');
