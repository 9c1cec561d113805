import { Cron, CronDate } from 'croner';
import { WEEKDAYS } from './calendar-words.ts';
import type { Schedule } from './files/schedule.ts';
import { MINUTE, SECOND } from './units.ts';

/** Past this many, missed slots of a calendar schedule are estimated rather than counted. */
const MOST_COUNTED = 5000;
/** One of croner's objects takes 80 KB, so only a few are kept. */
const MOST_KEPT = 8;

export interface DueSlots {
  /** Oldest first. */
  newest: number[];
  /** How many came before those. */
  earlier: number;
  estimated: boolean;
}

function patternOf({ cron, repeat, at = '', on = [] }: Schedule): string {
  if (cron !== undefined) return cron;
  if (repeat === 'hourly') return `${at} * * * *`;
  const time = at.split(':').map(Number).toReversed().join(' ');
  if (repeat === 'monthly') return `${time} ${on.join().replace('last', 'L')} * *`;
  if (repeat === 'yearly') return `${time} ${on[0]!.split('-').map(Number).toReversed().join(' ')} *`;
  return `${time} * * ${on.map((day) => WEEKDAYS.findIndex((name) => name.toLowerCase() === day)).join() || '*'}`;
}

function remembering<Value>(): (key: string, make: () => Value) => Value {
  const kept = new Map<string, Value>();
  return (key, make) => {
    if (!kept.has(key)) kept.set(key, make());
    const value = kept.get(key) as Value;
    if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value!);
    return value;
  };
}

// Many schedules share a pattern, and then ask the same questions at the same time.
const keptCron = remembering<Cron>();
const keptSlot = remembering<number | undefined>();
const keptDue = remembering<DueSlots>();

const nameOf = (schedule: Schedule): string => `${patternOf(schedule)} ${schedule.timezone}`;

/**
 * A set time runs at the end of a daylight-saving gap, and once in a repeated hour. A pattern with a
 * wildcard or step in its minute or hour follows the wall clock.
 */
function cronOf(schedule: Schedule): Cron {
  const options = {
    timezone: schedule.timezone,
    mode: '5-part',
    sloppyRanges: true,
    fixedTimeRule: 'no-wildcard',
  } as const;
  return keptCron(nameOf(schedule), () => new Cron(patternOf(schedule), options));
}

/** The instant of a one-time schedule. */
export function momentOf(once: string, timezone: string | undefined): number {
  return /(Z|[+-]\d\d:\d\d)$/.test(once) ? Date.parse(once) : new CronDate(once, timezone).getTime();
}

/**
 * The first slot strictly after `after`, or undefined when none is left.
 * Intervals count from `anchor`, the moment that the schedule was turned on, so they never drift.
 */
export function nextSlot(schedule: Schedule, after: number, anchor: number): number | undefined {
  const { every, once, timezone } = schedule;
  if (every) return anchor + (Math.floor((after - anchor) / every) + 1) * every;
  if (once) return [momentOf(once, timezone)].find((moment) => moment > after);
  const second = Math.floor(after / SECOND) * SECOND;
  return keptSlot(`${nameOf(schedule)} ${second}`, () =>
    cronOf(schedule).nextRun(new Date(second))?.getTime(),
  );
}

export function nextSlots(schedule: Schedule, after: number, anchor: number, count: number): number[] {
  const slots: number[] = [];
  let slot: number | undefined = after;
  while (slots.length < count && (slot = nextSlot(schedule, slot, anchor)) !== undefined) slots.push(slot);
  return slots;
}

/** The slots from `first`, which is one, up to `now`, of which at most `most` are listed. */
export function dueSlots(schedule: Schedule, first: number, now: number, most: number): DueSlots {
  const { every, once } = schedule;
  if (every) {
    const total = Math.floor((now - first) / every) + 1;
    const earlier = Math.max(0, total - most);
    return {
      newest: Array.from({ length: total - earlier }, (_, index) => first + (earlier + index) * every),
      earlier,
      estimated: false,
    };
  }
  if (once || now - first < MINUTE) return { newest: [first], earlier: 0, estimated: false };
  return keptDue(`${nameOf(schedule)} ${first} ${Math.floor(now / MINUTE)} ${most}`, () => {
    const slots = [first];
    let slot: number | undefined = first;
    while (slots.length <= MOST_COUNTED && (slot = nextSlot(schedule, slot, 0)) !== undefined && slot <= now)
      slots.push(slot);
    if (slots.length <= MOST_COUNTED)
      return { newest: slots.slice(-most), earlier: Math.max(0, slots.length - most), estimated: false };
    const newest = cronOf(schedule).previousRuns(most, new Date(Math.floor(now / SECOND) * SECOND + SECOND));
    const total = Math.round((MOST_COUNTED * (newest[0]!.getTime() - first)) / (slots.at(-1)! - first)) + 1;
    return {
      newest: newest.map((date) => date.getTime()).toReversed(),
      earlier: total - newest.length,
      estimated: true,
    };
  });
}
