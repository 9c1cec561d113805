import type { Schedule } from '../../../schema/files/schedule.ts';
import { momentOf } from '../../../schema/slots.ts';
import { MINUTE, SECOND } from '../../../schema/units.ts';
import { isoTime, type Cancel } from '../../clock.ts';
import { emitOrRecord } from '../follow-runs.ts';
import type { Intake, StoredContext, TriggerContext, TriggerEvent, TriggerModule } from '../trigger.ts';
import { Cursor, type Taken } from './cursor.ts';

const MISSED_AFTER = MINUTE;
const MOST_CAUGHT_UP = 24;
const STORE_RETRY = SECOND;
/** A calendar's slots are a minute apart or more, so its next can wait until this one's run has started. */
const PLAN_AFTER = SECOND;

function eventOf(slot: number): TriggerEvent {
  const time = isoTime(slot);
  return { values: { schedule: { scheduled_for: time }, text: `Scheduled for ${time}` }, scheduledFor: slot };
}

function recordMissed({ missed }: Taken, why: string, intake: Intake): void {
  if (!missed) return;
  const { count, last, estimated } = missed;
  const slots = count === 1 ? 'This slot' : `${estimated ? 'About ' : ''}${count} slots`;
  intake.skip('missed_skipped', `${slots} passed while nothing could run, and ${why}`, {
    count,
    scheduledFor: last,
  });
}

function takeSlots(schedule: Schedule, context: TriggerContext, intake: Intake): void {
  const now = context.services.clock.now();
  const { missed: rule } = context.automation.spec.queue;
  const most = rule === 'all' ? MOST_CAUGHT_UP : 1;
  const passedInPause =
    context.news === 'enabled' && schedule.once && momentOf(schedule.once, schedule.timezone) < context.since;
  const taken = new Cursor(schedule, context).takeDue(now, most, (latest) =>
    passedInPause || (rule === 'skip' && now - latest > MISSED_AFTER) ? 0 : most,
  );
  const why = {
    once: 'only the latest runs',
    skip: 'missed slots are skipped',
    all: `only the newest ${most} run`,
  }[rule];
  recordMissed(taken, passedInPause ? 'resuming replays nothing' : why, intake);
  for (const slot of taken.slots) emitOrRecord(intake, { ...eventOf(slot), keepNewest: most });
}

function start(schedule: Schedule, context: TriggerContext): Record<string, never> {
  const { clock, store } = context.services;
  let cancel: Cancel | undefined;

  function planIn(delay: number): void {
    cancel?.();
    cancel = context.signal.aborted ? undefined : clock.after(delay, plan);
  }

  function plan(): void {
    cancel?.();
    if (context.signal.aborted) return;
    const cursor = new Cursor(schedule, context);
    const slot = cursor.next;
    if (cursor.unsaved) store.writeSoon(() => cursor.save());
    cancel = slot === undefined ? undefined : clock.at(slot, () => ring(slot));
  }

  function ring(slot: number): void {
    const canWait = !schedule.every && !schedule.once && clock.now() - slot < MINUTE / 2;
    context
      .commit((intake) => takeSlots(schedule, context, intake))
      .then(
        () => (canWait ? planIn(PLAN_AFTER) : plan()),
        () => planIn(STORE_RETRY),
      );
  }

  const stopListening = clock.onSetBack(plan);
  context.signal.addEventListener('abort', () => {
    cancel?.();
    stopListening();
  });
  plan();
  return {};
}

/** Takes a slot that is already due; otherwise the run is an extra, and the next slot stays. */
function runNow(schedule: Schedule, context: StoredContext, intake: Intake): TriggerEvent {
  const now = context.services.clock.now();
  const taken: Taken = context.on ? new Cursor(schedule, context).takeDue(now, 1, () => 1) : { slots: [] };
  recordMissed(taken, 'Run Now took the latest', intake);
  const [slot] = taken.slots;
  return slot === undefined ? { values: { ...eventOf(now).values, text: 'Run by hand' } } : eventOf(slot);
}

export const trigger: TriggerModule<Schedule> = { start, runNow };
