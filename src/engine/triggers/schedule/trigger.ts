import type { Schedule } from '../../../schema/files/schedule.ts';
import type { DueSlots } from '../../../schema/slots.ts';
import { MINUTE, SECOND } from '../../../schema/units.ts';
import type { Cancel } from '../../clock.ts';
import type { Intake, StoredContext, TriggerContext, TriggerEvent, TriggerModule } from '../trigger.ts';
import { Cursor } from './cursor.ts';

const MISSED_AFTER = MINUTE;
const MOST_CAUGHT_UP = 24;
const STORE_RETRY = SECOND;
/** A calendar's slots are a minute apart or more, so its next can wait until this one's run has started. */
const PLAN_AFTER = SECOND;

function eventOf(slot: number): TriggerEvent {
  const time = new Date(slot).toISOString();
  return { values: { schedule: { scheduled_for: time }, text: `Scheduled for ${time}` }, scheduledFor: slot };
}

/** Records all but the newest `running` of the due slots as missed, and gives those. */
function skipMissed(
  { newest, earlier, estimated }: DueSlots,
  running: number,
  why: string,
  intake: Intake,
): number[] {
  const missed = newest.slice(0, Math.max(0, newest.length - running));
  const count = earlier + missed.length;
  if (count > 0) {
    const slots = count === 1 ? 'This slot' : `${estimated ? 'About ' : ''}${count} slots`;
    intake.skip('missed_skipped', `${slots} passed while nothing could run, and ${why}`, {
      count,
      scheduledFor: missed.at(-1),
    });
  }
  return newest.slice(missed.length);
}

function takeSlots(schedule: Schedule, context: TriggerContext, intake: Intake): void {
  const now = context.services.clock.now();
  const { missed } = context.automation.spec.queue;
  const most = missed === 'all' ? MOST_CAUGHT_UP : 1;
  // One more than can run, so that the record of the missed ones can name the last of them.
  const due = new Cursor(schedule, context).takeDue(now, most + 1);
  const latest = due?.newest.at(-1);
  if (!due || latest === undefined) return;
  if (schedule.once && context.news === 'enabled' && latest < context.since) {
    return void skipMissed(due, 0, 'resuming replays nothing', intake);
  }
  const running = missed === 'skip' && now - latest > MISSED_AFTER ? 0 : most;
  const why = {
    once: 'only the latest runs',
    skip: 'missed slots are skipped',
    all: `only the newest ${most} run`,
  }[missed];
  for (const slot of skipMissed(due, running, why, intake)) {
    const { outcome } = intake.emit({ ...eventOf(slot), keepNewest: most });
    if (outcome === 'full') intake.skip('queue_full', 'Too many runs were waiting', { scheduledFor: slot });
  }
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
  const due = context.on ? new Cursor(schedule, context).takeDue(now, 2) : undefined;
  const [slot] = due ? skipMissed(due, 1, 'Run Now took the latest', intake) : [];
  return slot === undefined ? { values: { ...eventOf(now).values, text: 'Run by hand' } } : eventOf(slot);
}

export const trigger: TriggerModule<Schedule> = { start, runNow };
