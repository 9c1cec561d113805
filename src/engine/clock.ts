import { SECOND } from '../schema/units.ts';

export type Cancel = () => void;

/** Where time comes from. Tests pass a fake. */
export interface TimeSource {
  now(): number;
  setTimeout(callback: () => void, delay: number): unknown;
  clearTimeout(timer: unknown): void;
}

const systemTime: TimeSource = {
  now: () => Date.now(),
  setTimeout: (callback, delay) => setTimeout(callback, delay),
  clearTimeout: (timer) => clearTimeout(timer as NodeJS.Timeout),
};

const LONGEST_TIMEOUT = 2 ** 31 - 1;
/** Timers stand still while the machine sleeps and ignore clock changes, so the wall clock is read this often. */
const LOOK_EVERY = SECOND;

let lastWritten = { time: NaN, text: '' };

/** A time as records hold it. A flood writes the same millisecond again and again, and that is slow. */
export function isoTime(time: number): string {
  if (time !== lastWritten.time) lastWritten = { time, text: new Date(time).toISOString() };
  return lastWritten.text;
}

interface Alarm {
  time: number;
  ring: () => void;
}

export class Clock {
  private readonly alarms = new Set<Alarm>();
  /** No alarm is earlier, so an idle look at the clock costs one comparison. */
  private earliest = Infinity;
  private lastLook = -Infinity;
  private readonly setBackListeners = new Set<() => void>();
  private stopLooking: Cancel | undefined;

  constructor(private readonly source: TimeSource = systemTime) {}

  now(): number {
    return this.source.now();
  }

  /** Calls back once the wall clock shows `time`, never before, also after sleep or a clock change. */
  at(time: number, ring: () => void): Cancel {
    const alarm = { time, ring };
    this.alarms.add(alarm);
    this.lastLook = Math.max(this.lastLook, this.now());
    if (time < this.earliest) {
      this.earliest = time;
      this.planLook();
    }
    return () => {
      this.alarms.delete(alarm);
      if (this.alarms.size > 0) return;
      this.earliest = Infinity;
      this.planLook();
    };
  }

  /** Calls back once `delay` has passed, whatever happens to the wall clock. */
  after(delay: number, callback: () => void): Cancel {
    let timer: unknown;
    const wait = (rest: number): void => {
      const next = rest > LONGEST_TIMEOUT ? (): void => wait(rest - LONGEST_TIMEOUT) : callback;
      timer = this.source.setTimeout(next, Math.min(rest, LONGEST_TIMEOUT));
    };
    wait(delay);
    return () => this.source.clearTimeout(timer);
  }

  /** Calls back when the wall clock is found to have gone back. It is read only while an alarm is set. */
  onSetBack(listener: () => void): Cancel {
    this.setBackListeners.add(listener);
    return () => void this.setBackListeners.delete(listener);
  }

  /** Rejects with the signal's reason if that comes first. */
  sleep(delay: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const abort = (): void => {
        cancel();
        reject(signal.reason);
      };
      const cancel = this.after(delay, () => {
        signal.removeEventListener('abort', abort);
        resolve();
      });
      signal.addEventListener('abort', abort, { once: true });
    });
  }

  private planLook(): void {
    this.stopLooking?.();
    if (this.earliest === Infinity) return;
    const delay = Math.max(0, Math.min(this.earliest - this.now(), LOOK_EVERY));
    this.stopLooking = this.after(delay, () => this.look());
  }

  private look(): void {
    const now = this.now();
    const due: Alarm[] = [];
    if (now >= this.earliest) {
      this.earliest = Infinity;
      for (const alarm of this.alarms) {
        if (alarm.time <= now) due.push(alarm);
        else this.earliest = Math.min(this.earliest, alarm.time);
      }
    }
    const setBack = now < this.lastLook - LOOK_EVERY;
    this.lastLook = now;
    this.planLook();
    if (setBack) for (const listener of this.setBackListeners) listener();
    for (const alarm of due.toSorted((a, b) => a.time - b.time)) {
      if (this.alarms.delete(alarm)) alarm.ring();
    }
  }
}
