import type { Cancel, Clock } from '../clock.ts';
import type { Attempt } from './attempt.ts';
import type { Job } from './job.ts';
import { HELD, LOOP } from './loops.ts';

/** One automation's runs that are not over. */
export class Lane {
  waiting: Job[] = [];
  readonly active = new Set<Attempt>();
  private alarm: { time: number; cancel: Cancel } | undefined;

  /** `onDue` is called when the time has come for a run that was put off. */
  constructor(
    readonly key: string,
    private readonly clock: Clock,
    private readonly onDue: (lane: Lane) => void,
  ) {}

  /** A run that was put off, as a loop or by an agent, does not count. */
  get busy(): boolean {
    return (
      this.active.size > 0 || this.waiting.some(({ run }) => run.reason !== LOOP && run.cause !== 'agent')
    );
  }

  remove(job: Job): void {
    this.waiting.splice(this.waiting.indexOf(job), 1);
  }

  /** The first job numbered `from` or higher whose time has come. For one ahead of it, an alarm is set. */
  nextDue(from: number): Job | undefined {
    const now = this.clock.now();
    return this.waiting.find(({ run, ticket }) => {
      const time = ticket.notBefore ?? now;
      if (time > now && time !== HELD && time < (this.alarm?.time ?? Infinity)) this.wakeAt(time);
      return time <= now && run.number >= from;
    });
  }

  cancelAlarm(): void {
    this.alarm?.cancel();
    this.alarm = undefined;
  }

  private wakeAt(time: number): void {
    this.cancelAlarm();
    const cancel = this.clock.at(time, () => {
      this.alarm = undefined;
      this.onDue(this);
    });
    this.alarm = { time, cancel };
  }
}
