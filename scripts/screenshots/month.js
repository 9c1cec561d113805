/** Fills a home by running its automations through the past month, on a fake clock with a scripted model. */
import { syncBuiltinESMExports } from 'node:module';
import os from 'node:os';
import { DAY, SECOND } from '../../src/schema/units.ts';
import { fakeTime } from '../../test/support/fake-clock.ts';
import { writeFiles } from '../../test/support/folders.ts';
import { startModelServer } from '../../test/support/model-server.ts';
import { until } from '../../test/support/until.ts';
import { automationsIn, PROJECT, scriptedReply } from './demo.js';

// The records name a made-up computer.
os.hostname = () => 'studio';
syncBuiltinESMExports();
const { startEngine } = await import('../../test/support/engine.ts');

/** Gives the model's server, which the caller closes. */
export async function liveAMonth({ home, workspace }) {
  const time = fakeTime(new Date(Date.now() - 30 * DAY).toISOString());
  const daysLeft = () => Math.floor((Date.now() - time.now()) / DAY);
  const model = await startModelServer(
    async (request, index) => {
      await time.pass(900 + ((index * 733) % 1700));
      return {
        tokens: Math.round(request.text.length / 3) + ((index * 97) % 240),
        ...scriptedReply(request, daysLeft()),
      };
    },
    { models: { qwen3: ['tools', 'vision'] } },
  );
  const automations = automationsIn(workspace);
  const { api, stop } = await startEngine({ home, time, automations, files: model.files });
  try {
    for (;;) {
      const due = Math.min(...(await api.list()).map(({ next_run }) => Date.parse(next_run) || Infinity));
      if (due > Date.now() - 60 * SECOND) break;
      writeFiles(workspace, PROJECT);
      if (due - SECOND > time.now()) time.jumpTo(due - SECOND);
      await time.pass(SECOND);
      await until(async () => {
        await time.pass(10);
        return (await api.history({ statuses: ['queued', 'running'], limit: 1 })).length === 0;
      });
    }
    const unread = await api.history({ unread: true, limit: 1000 });
    await api.markRead(unread.slice(3).map(({ id }) => id));
  } finally {
    await stop();
  }
  return model;
}
