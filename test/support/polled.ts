import { startEngine } from './engine.ts';
import { fakeTime } from './fake-clock.ts';
import { until } from './until.ts';

/** An engine on a fake clock with the feed or page automation `watch`, after its first check. */
export async function startWatching(when, { rest = {}, ...options } = {}) {
  const time = fakeTime();
  const watch = {
    engine: await startEngine({ automations: { watch: { when, ...rest } }, time, ...options }),
    row: () => watch.engine.row('watch'),
    /** Waits for the check that `cause` sets off. It shows as a new time on the row. */
    async checkedAfter(cause) {
      const { status: before } = await watch.row();
      await cause();
      await until(async () => ![before, 'Checking', null].includes((await watch.row()).status));
    },
    /** The time jumps, so that no deadline of a request passes meanwhile. */
    async skip(minutes) {
      time.jumpTo(time.now() + minutes * 60_000 - 1000);
      await time.pass(1000);
    },
    poll: (minutes = 15) => watch.checkedAfter(() => watch.skip(minutes)),
    async restart() {
      watch.engine = await watch.engine.restart();
    },
  };
  await until(async () => (await watch.row()).status !== 'Checking');
  return watch;
}
