import { SECOND } from '../../schema/units.ts';
import { zoneOf } from '../../schema/zoned-time.ts';
import type { ActionContext, Outcome } from '../actions/action.ts';
import { rootContextOf } from '../actions/context.ts';
import { performAction, prepareAction } from '../actions/perform.ts';
import { explainFailure, judge } from '../filters/conditions.ts';
import { asRunError, RunError } from '../run-error.ts';
import type { Services } from '../services.ts';
import type { Attempt } from './attempt.ts';

/** An action that is told to end has this long to do so. */
const GRACE = 15 * SECOND;

export type Ending =
  { outcome: Outcome; error?: undefined } | { outcome?: undefined; error: RunError; condition?: string };

/** Conditions, action and save. It never rejects, and never outlasts the attempt's deadline by more than the grace. */
export function execute(services: Services, attempt: Attempt): Promise<Ending> {
  const { signal } = attempt;
  return new Promise((resolve) => {
    let cancelGrace: (() => void) | undefined;
    const giveGrace = (): void => {
      cancelGrace = services.clock.after(GRACE, () => resolve({ error: signal.reason as RunError }));
    };
    signal.addEventListener('abort', giveGrace);
    attempt.startClock();
    void perform(services, attempt)
      .catch((error: unknown) => ({ error: asRunError(error, signal) }))
      .then((ending) => {
        signal.removeEventListener('abort', giveGrace);
        cancelGrace?.();
        attempt.stopClock();
        resolve(ending);
      });
  });
}

async function perform(services: Services, attempt: Attempt): Promise<Ending> {
  const { plan, job, transcript, signal } = attempt;
  const { spec } = plan.automation;
  const event = job.event ?? services.runs.parts.event(job.run);
  job.event = undefined;
  signal.throwIfAborted();
  if (attempt.attempt > 1) transcript.add({ type: 'attempt', attempt: attempt.attempt });
  const [fault] = plan.faults;
  if (fault) throw new RunError(fault.code ?? 'invalid_definition', fault.message);
  const context: ActionContext = {
    ...rootContextOf(plan, event, services),
    run: attempt,
    signal,
    log: (entry) => transcript.add(entry),
  };

  if (!job.ticket.judged) {
    // A condition's command runs where the action will, and is judged as of when the event came.
    const where = await prepareAction({ cwd: spec.do?.cwd, run_as: spec.do?.run_as }, context);
    const conditions = event.batch
      ? spec.only_when.filter(({ command, shell }) => command ?? shell)
      : spec.only_when;
    const judgement = await judge(conditions, where, {
      now: Date.parse(job.run.queued_at),
      zone: zoneOf(spec),
    });
    for (const verdict of judgement.verdicts) transcript.add({ type: 'condition', ...verdict });
    if (judgement.outcome === 'fails') {
      const error = new RunError('filtered', explainFailure(judgement), { status: 'skipped' });
      return { error, condition: judgement.verdicts.at(-1)?.condition };
    }
    context.values = judgement.values;
  }

  const outcome = await performAction(spec.do, context);
  if (spec.save && attempt.cause !== 'test') {
    const { saveResult } = await import('../actions/save.ts');
    await saveResult(spec.save, services.secrets.mask.json(outcome.result), context);
  }
  return { outcome };
}
