import type { Automation } from '../../../src/schema/files/automation.ts';
import type { Schedule } from '../../../src/schema/files/schedule.ts';
import { nextSlot } from '../../../src/schema/slots.ts';
import { DAY } from '../../../src/schema/units.ts';

/** Counting cron slots costs time, and this many in a week says enough. */
const MOST_COUNTED = 2100;

export function timetableOf({ batch, when }: Pick<Automation, 'when' | 'batch'>): Schedule | undefined {
  return batch ?? when.schedule;
}

/** Over the coming week; for a busy schedule, over as much of it as is counted. */
export function runsPerDay(schedule: Schedule, now: number): number {
  if (schedule.every) return DAY / schedule.every;
  const slots: number[] = [];
  let slot = nextSlot(schedule, now, now);
  while (slot !== undefined && slot <= now + 7 * DAY && slots.length < MOST_COUNTED) {
    slots.push(slot);
    slot = nextSlot(schedule, slot, now);
  }
  if (slots.length < MOST_COUNTED) return slots.length / 7;
  const days = Math.floor((slots.at(-1)! - now) / DAY);
  if (days === 0) return (MOST_COUNTED - 1) / ((slots.at(-1)! - slots[0]!) / DAY);
  return slots.filter((counted) => counted <= now + days * DAY).length / days;
}

/** `perDay` is undefined where events start the runs. */
export function describeModelRuns(automation: Automation, perDay: number | undefined): string {
  const limit = automation.limits.model_runs_per_day;
  if (automation.when.schedule?.once) return '1 model run in all';
  if (perDay === undefined) return `1 model run for each event, up to ${limit} a day`;
  if (perDay > limit)
    return `${Math.round(perDay)} model runs a day, of which the daily limit allows ${limit}`;
  const [count, period] = perDay >= 1 ? [Math.round(perDay), 'day'] : [Math.round(perDay * 7), 'week'];
  if (count === 0) return 'Less than 1 model run a week';
  const bound = automation.only_when.length > 0 || automation.batch ? 'Up to ' : '';
  return `${bound}${count} model run${count === 1 ? '' : 's'} a ${period}`;
}
