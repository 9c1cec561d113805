import { Cron } from 'croner';
import type { Schedule } from './files/schedule.ts';

/**
 * The first slot strictly after `after`, or undefined when none is left.
 * Intervals count from `anchor`, the moment that the schedule was turned on, so they never drift.
 */
export function nextSlot(schedule: Schedule, after: number, anchor: number): number | undefined {
  if (schedule.every) return anchor + (Math.floor((after - anchor) / schedule.every) + 1) * schedule.every;
  return new Cron(schedule.cron ?? schedule.once ?? '', { timezone: schedule.timezone })
    .nextRun(new Date(after))
    ?.getTime();
}

export function nextSlots(schedule: Schedule, after: number, anchor: number, count: number): number[] {
  const slots: number[] = [];
  let slot: number | undefined = after;
  while (slots.length < count && (slot = nextSlot(schedule, slot, anchor)) !== undefined) slots.push(slot);
  return slots;
}
