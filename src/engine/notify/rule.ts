import type { Run } from '../../schema/run.ts';
import type { Outcome, Question } from '../actions/action.ts';
import type { AutomationDefinition } from '../definitions/definition.ts';
import type { Services } from '../services.ts';

export type NoticeDecision = Pick<Run, 'notified' | 'notify_reason' | 'watched'>;

/** What the rule needs a model to answer along with its result. */
export function questionsFor(_automation: AutomationDefinition, _services: Services): Question[] {
  return [];
}

/**
 * Decides whether a run that is over calls for a notice, and posts it. Called inside the transaction
 * that stores the run, before its record is updated. `outcome` is masked, and absent unless it ran.
 */
export function decideNotice(
  _automation: AutomationDefinition,
  _run: Run,
  _outcome: Outcome | undefined,
  _services: Services,
): NoticeDecision {
  return { notified: false, notify_reason: null, watched: null };
}
