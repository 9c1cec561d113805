import { withGlobal } from '@sinonjs/fake-timers';
import { Clock } from '../../src/engine/clock.ts';

/** After each timer, the real event loop turns as often as the store needs to commit what that timer wrote. */
const { createClock } = withGlobal(
  Object.create(globalThis, { setImmediate: { value: (next) => setImmediate(() => setImmediate(next)) } }),
);

/** Time for an engine alone: files, sockets and processes keep the real one. */
export function fakeTime(start = '2027-01-04T00:00:00Z') {
  const timers = createClock(Date.parse(start), 1_000_000);
  return {
    /** A new one for each engine, as after a restart. */
    clock: () =>
      new Clock({ now: () => timers.now, setTimeout: timers.setTimeout, clearTimeout: timers.clearTimeout }),
    now: () => timers.now,
    pass: (milliseconds) => timers.tickAsync(milliseconds),
    /** Sets the wall clock and leaves the timers be, as sleep or a clock change does. */
    jumpTo: (time) => timers.setSystemTime(typeof time === 'string' ? Date.parse(time) : time),
    timerCount: () => timers.countTimers(),
  };
}
