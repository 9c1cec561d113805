/** What is decided about a run when its turn comes. */
import { DEFAULT_RETRY } from '../../schema/defaults.ts';
import { actionKindOf } from '../../schema/kinds.ts';
import { formatDuration } from '../../schema/units.ts';
import { isoTime } from '../clock.ts';
import type { Plan } from '../definitions/plan.ts';
import type { Job } from './job.ts';
import type { Skip } from './skips.ts';

/** Their first act is their effect, so the write that starts them says so, and saves a second sync. */
const IMMEDIATE_ACTIONS = new Set(['command', 'shell', 'http']);

export function lateness({ run }: Job, plan: Plan, now: number): Skip | undefined {
  const most = plan.automation.spec.queue.max_late;
  if (most === undefined || run.cause !== 'trigger' || run.attempt > 1) return undefined;
  const late = now - Date.parse(run.scheduled_for ?? run.queued_at);
  if (late <= most) return undefined;
  return {
    reason: 'too_late',
    detail: `Its turn came ${formatDuration(late)} late, and max_late is ${formatDuration(most)}`,
  };
}

export function markRunning(job: Job, { automation: { spec } }: Plan, now: number): void {
  const started_at = job.run.started_at ?? isoTime(now);
  job.run = { ...job.run, status: 'running', reason: null, detail: null, started_at };
  job.ticket = {
    ...job.ticket,
    effects: job.ticket.effects || (job.ticket.judged && IMMEDIATE_ACTIONS.has(actionKindOf(spec.do) ?? '')),
    resumable: spec.retry.interrupted ? (spec.retry.attempts ?? DEFAULT_RETRY.attempts) : undefined,
  };
}

/** It has just arrived, and all that it does is pass its event's text on. */
export function onlyPassesOn({ event, ticket }: Job, { automation: { spec }, faults }: Plan): boolean {
  return event !== undefined && ticket.judged === true && !spec.do && !spec.save && faults.length === 0;
}
