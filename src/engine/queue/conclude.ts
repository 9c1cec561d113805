/** How an attempt's ending becomes a record. Everything here runs inside one `store.write`. */
import type { Json } from '../../schema/json.ts';
import { actionKindOf } from '../../schema/kinds.ts';
import type { Run } from '../../schema/run.ts';
import { formatDuration } from '../../schema/units.ts';
import type { Outcome } from '../actions/action.ts';
import { isoTime } from '../clock.ts';
import type { Plan } from '../definitions/plan.ts';
import { decideNotice } from '../notify/rule.ts';
import type { EndedRun, Services } from '../services.ts';
import type { Attempt } from './attempt.ts';
import type { Ending } from './execute.ts';
import type { Job } from './job.ts';
import { retryDelay } from './retry.ts';
import { asSkipped, mergeSkip } from './skips.ts';

const LONGEST_ERROR = 1000;

/** Gives the job that waits for another attempt, if there is to be one. */
export function conclude(services: Services, attempt: Attempt, ending: Ending): Job | undefined {
  const { runs, clock, secrets } = services;
  const { job, plan, usage, transcript } = attempt;
  const now = clock.now();
  const run: Run = {
    ...job.run,
    model: usage.model ?? null,
    tokens: usage.tokens || null,
    reason: null,
    detail: null,
    error: null,
  };

  if (!ending.error) {
    const outcome = secrets.mask.json(ending.outcome as unknown as Json) as unknown as Outcome;
    const passedOn = actionKindOf(plan.automation.spec.do) === undefined;
    const { bytes: ofResult, ...result } = runs.parts.putResult(run, outcome.result, passedOn);
    const ran: Run = { ...run, status: 'ran', finished_at: isoTime(now), ...result };
    const bytes = ofResult + transcript.close(true) + runs.parts.bytesInFolder(run);
    announce(services, plan, { run: ran, result: outcome.result, counts: job.ticket.counts, bytes }, outcome);
    return undefined;
  }

  const { error } = ending;
  const message = secrets.mask.text(error.message).slice(0, LONGEST_ERROR);
  const status = error.details.status ?? 'failed';
  if (status === 'skipped') {
    transcript.close(true);
    storeSkipped(
      services,
      asSkipped(run, { reason: error.reason, detail: message, condition: ending.condition ?? null }, now),
      plan,
    );
    return undefined;
  }

  const delay =
    run.cause === 'test'
      ? undefined
      : retryDelay(plan.automation.spec.retry, run.attempt, error, attempt.hadEffects);
  if (delay !== undefined) {
    const detail = `Attempt ${run.attempt} failed; trying again after ${formatDuration(delay)}`;
    transcript.add({ type: 'note', text: `${detail}: ${message}` });
    transcript.close(false);
    const again: Job = {
      run: { ...run, status: 'queued', reason: 'retrying', detail, error: message, attempt: run.attempt + 1 },
      ticket: { ...job.ticket, notBefore: now + delay, effects: attempt.hadEffects },
    };
    runs.update(again.run, again.ticket);
    return again;
  }

  const ended: Run = { ...run, status, reason: error.reason, finished_at: isoTime(now) };
  ended[status === 'failed' ? 'error' : 'detail'] = message;
  const failure = { ...error.details, output: secrets.mask.text(error.details.output ?? '') };
  const bytes = transcript.close(true) + runs.parts.bytesInFolder(run);
  announce(services, plan, { run: ended, result: null, failure, counts: job.ticket.counts, bytes });
  return undefined;
}

/** Stores a run that is over with its notice, and tells the triggers that follow runs. */
export function announce(
  services: Services,
  plan: Plan,
  { bytes, ...ended }: Omit<EndedRun, 'workflows'> & { bytes: number },
  outcome?: Outcome,
): void {
  const decision =
    ended.run.cause === 'test'
      ? { notify_reason: 'A test run sends no notice' }
      : decideNotice(plan.automation, ended.run, outcome, services, ended.failure?.attempts);
  const run = { ...ended.run, ...decision };
  run.unread = run.notified;
  services.runs.update(run, undefined, bytes);
  services.events.emit('runEnded', { ...ended, run, workflows: plan.uses.workflows });
}

/** A webhook's sender holds the run's id, so that record is never merged away. */
export function storeSkipped(services: Services, run: Run, plan: Plan | undefined): void {
  services.runs.update(run);
  if (plan && !plan.automation.spec.when.webhook && mergeSkip(services, run))
    services.runs.remove('number = ?', run.number);
}
