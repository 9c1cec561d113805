import { createClock } from '@sinonjs/fake-timers';
import { Clock } from '../../src/engine/clock.ts';

/** Time for an engine alone: files, sockets and processes keep the real one. */
export function fakeTime(start = '2027-01-04T00:00:00Z') {
  const timers = createClock(Date.parse(start), 1_000_000);
  return {
    /** A new one for each engine, as after a restart. */
    clock: () =>
      new Clock({ now: () => timers.now, setTimeout: timers.setTimeout, clearTimeout: timers.clearTimeout }),
    now: () => timers.now,
    /** Lets time pass, with a turn of the real event loop after each timer. */
    pass: (milliseconds) => timers.tickAsync(milliseconds),
    /** Sets the wall clock and leaves the timers be, as sleep or a clock change does. */
    jumpTo: (time) => timers.setSystemTime(typeof time === 'string' ? Date.parse(time) : time),
    timerCount: () => timers.countTimers(),
  };
}
