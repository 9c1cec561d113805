import type { Schedule } from '../../../schema/files/schedule.ts';
import { dueSlots, momentOf, nextSlot } from '../../../schema/slots.ts';
import { MINUTE } from '../../../schema/units.ts';
import type { StoredContext } from '../trigger.ts';

/** The times strictly after the first, up to and including the second. */
type Span = [after: number, until: number];

interface Position {
  since: number;
  /** Every slot up to this time is accounted for. */
  at: number;
  /** The slot after `at`, kept because a thousand cron patterns take a quarter of a second to work out. */
  next?: { slot: number | null; zoneRules: string };
  /** The last long stretch in which nothing ran. If the clock is set back into it, its slots can still run. */
  unused?: Span;
  /** Slots that ran while the clock was ahead. */
  used?: Span;
  /** The instant of the one-time schedule that is over. */
  over?: number;
}

export interface Taken {
  /** The ones to run, oldest first. */
  slots: number[];
  missed?: { count: number; last: number; estimated: boolean };
}

const LONG = 5 * MINUTE;

/** Changes with the machine's zone and with the time zone database. */
function zoneRules(): string {
  return [process.versions.tz, ...[0, 6].map((month) => new Date(2027, month).getTimezoneOffset())].join();
}

/** How far a schedule has got. Nothing here can hand out a slot twice, whatever the clock does. */
export class Cursor {
  /** It holds something that the store lacks. */
  unsaved = false;
  private position: Position;

  constructor(
    private readonly schedule: Schedule,
    private readonly context: StoredContext,
  ) {
    const { since, state, services } = context;
    const stored = state.getCommon<Position>('position');
    // After a resume or an edit, nothing from before is replayed.
    this.position =
      stored?.since === since
        ? stored
        : {
            since,
            at: Math.max(since, stored?.at ?? since),
            unused: [stored?.at ?? 0, since],
            used: stored?.used,
            over: stored?.over,
          };
    const { at, unused } = this.position;
    const now = services.clock.now();
    if (unused && now < unused[1] - LONG) {
      this.position = {
        ...this.position,
        at: Math.max(now, unused[0]),
        used: [unused[1], at],
        unused: undefined,
        next: undefined,
      };
      this.unsaved = true;
    }
  }

  /** The first slot that is not accounted for. It may be past. */
  get next(): number | undefined {
    const { once, timezone, every } = this.schedule;
    if (once) return [momentOf(once, timezone)].find((moment) => moment !== this.position.over);
    if (every) return this.after(this.position.at);
    if (this.position.next?.zoneRules !== zoneRules()) {
      this.position.next = { slot: this.after(this.position.at) ?? null, zoneRules: zoneRules() };
      this.unsaved = true;
    }
    return this.position.next.slot ?? undefined;
  }

  /** The next slot to show: never a past one, unless it is the only one. */
  upcoming(now: number): number | undefined {
    const { next } = this;
    return next === undefined || next > now || this.schedule.once ? next : this.after(now);
  }

  /** Inside a transaction: accounts for every slot up to `now`. `runs` says how many of the newest run. */
  takeDue(now: number, most: number, runs: (latest: number) => number): Taken {
    const first = this.next;
    if (first === undefined || first > now) return { slots: [] };
    // One more than can run, so that the record of the missed ones can name the last of them.
    const { newest, earlier, estimated } = dueSlots(this.schedule, first, now, most + 1);
    const latest = newest.at(-1)!;
    const missed = newest.slice(0, Math.max(0, newest.length - runs(latest)));
    const lastMissed = missed.at(-1);
    const { at, unused, over } = this.position;
    this.position = {
      ...this.position,
      at: Math.max(at, latest),
      next: undefined,
      unused: lastMissed !== undefined && lastMissed - at > LONG ? [at, lastMissed] : unused,
      over: this.schedule.once ? first : over,
    };
    this.save();
    return {
      slots: newest.slice(missed.length).filter((slot) => this.schedule.once ?? !this.wasUsed(slot)),
      missed:
        lastMissed === undefined
          ? undefined
          : { count: earlier + missed.length, last: lastMissed, estimated },
    };
  }

  save(): void {
    this.context.state.set('position', this.position);
    this.unsaved = false;
  }

  private wasUsed(slot: number): boolean {
    const { used } = this.position;
    return used !== undefined && slot > used[0] && slot <= used[1];
  }

  private after(time: number): number | undefined {
    const { since } = this.context;
    const slot = nextSlot(this.schedule, time, since);
    return slot !== undefined && this.wasUsed(slot)
      ? nextSlot(this.schedule, this.position.used![1], since)
      : slot;
  }
}
