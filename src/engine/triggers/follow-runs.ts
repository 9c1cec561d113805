import type { Values } from '../../schema/template.ts';
import type { EndedRun } from '../services.ts';
import type { Intake, Trigger, TriggerContext, TriggerEvent } from './trigger.ts';

/** For a source that can't keep an event or send it again: a full queue leaves a record of it. */
export function emitOrRecord(intake: Intake, event: TriggerEvent): void {
  if (intake.emit(event).outcome === 'full')
    intake.skip('queue_full', 'Too many runs were waiting', { scheduledFor: event.scheduledFor });
}

/** Starts a run for each ended run that `valuesOf` takes, in the transaction that ends that run. */
export function followRuns(
  context: TriggerContext,
  valuesOf: (ended: EndedRun) => Values | undefined,
): Trigger {
  const { events, report } = context.services;
  const onEnded = (ended: EndedRun): void => {
    const values = ended.run.cause === 'test' ? undefined : valuesOf(ended);
    if (values)
      context.commit((intake) => emitOrRecord(intake, { values, counts: ended.counts })).catch(report);
  };
  events.on('runEnded', onEnded);
  context.signal.addEventListener('abort', () => events.off('runEnded', onEnded));
  return {};
}
