import { notifyRuleOf } from '../../schema/defaults.ts';
import type { NotifyRule } from '../../schema/files/automation.ts';
import { isObject, type Json } from '../../schema/json.ts';
import type { Run } from '../../schema/run.ts';
import { printValue } from '../../schema/template.ts';
import type { Outcome } from '../actions/action.ts';
import type { AutomationDefinition } from '../definitions/definition.ts';
import type { Services } from '../services.ts';
import { addedIn } from './added-lines.ts';
import { isCarrier, noteNotCarried } from './carry.ts';
import { recall, remember } from './memory.ts';
import { watchAmount, watchChange, watchFlag, type Ruling } from './watches.ts';

export { questionsFor } from './questions.ts';

export type NoticeDecision = Pick<Run, 'notified' | 'notify_reason' | 'watched'>;

function ruleOnFailure(
  { spec }: AutomationDefinition,
  run: Run,
  attempts: number,
  { runs }: Services,
): Ruling {
  if (notifyRuleOf(spec) === 'on_failure') return { notify: true, reason: 'It failed' };
  if (attempts > 1) return { notify: true, reason: `It failed after ${attempts} attempts` };
  if (spec.when.schedule?.once !== undefined && run.cause === 'trigger')
    return { notify: true, reason: 'It failed, and will not run again' };
  const [before] = runs.history({
    automation: run.key,
    statuses: ['ran', 'failed'],
    before: run.number,
    limit: 1,
  });
  return before?.status === 'failed'
    ? { notify: true, reason: 'It failed, as the run before it did' }
    : { notify: false, reason: 'A single failure sends no notice; a second in a row does' };
}

function ruleOnResult(
  automation: AutomationDefinition,
  run: Run,
  outcome: Outcome,
  services: Services,
): Ruling {
  const rule = notifyRuleOf(automation.spec) as Exclude<NotifyRule, 'never'>;
  if (rule === 'on_failure')
    return { notify: false, reason: 'It succeeded, and only failures send a notice' };
  if (rule === 'always') return { notify: true, reason: 'Every result sends a notice' };
  const last = recall(automation, services);
  if (rule === 'on_change') return watchChange(outcome, last, run.model !== null);
  // With no action, a page's result is its diff, which also holds the price or stock that is gone.
  const { when, do: action } = automation.spec;
  const now = when.page && !action ? { ...outcome, result: addedIn(printValue(outcome.result)) } : outcome;
  return typeof rule === 'string' ? watchFlag(rule, now, last) : watchAmount(rule, now, last);
}

function ruleOn(
  automation: AutomationDefinition,
  run: Run,
  outcome: Outcome | undefined,
  attempts: number,
  services: Services,
): Ruling {
  if (notifyRuleOf(automation.spec) === 'never')
    return { notify: false, reason: 'It is set never to notify' };
  if (run.cause === 'reply') return { notify: false, reason: 'An answer to your reply sends no notice' };
  if (run.status === 'failed') return ruleOnFailure(automation, run, attempts, services);
  if (!outcome) return { notify: false, reason: `A ${run.status} run sends no notice` };
  return ruleOnResult(automation, run, outcome, services);
}

function readable(result: Json): string {
  if (!isObject(result)) return printValue(result);
  return Object.entries(result)
    .map(([field, value]) => `${field}: ${printValue(value)}`)
    .join('\n');
}

function textOf(rule: NotifyRule, { reason }: Ruling, run: Run, outcome: Outcome | undefined): string {
  if (!outcome) return `Failed: ${run.error}`;
  const result = readable(outcome.result).trim();
  if (typeof rule === 'object' || rule === 'available') return `${reason}. ${result}`.trim();
  return result || (rule === 'always' ? 'It ran, and had nothing to say' : reason);
}

/**
 * Decides whether a run that is over calls for a notice, and posts it. Called inside the transaction
 * that stores the run, before its record is updated. `outcome` is masked, and absent unless it ran.
 */
export function decideNotice(
  automation: AutomationDefinition,
  run: Run,
  outcome: Outcome | undefined,
  services: Services,
  stepAttempts = 1,
): NoticeDecision {
  const ruling = ruleOn(automation, run, outcome, Math.max(run.attempt, stepAttempts), services);
  const decision = { notified: ruling.notify, notify_reason: ruling.reason, watched: ruling.watched ?? null };
  if (ruling.memory) remember(automation, services, ruling.memory);
  if (isCarrier(automation) && !outcome) noteNotCarried(services, run);
  if (!ruling.notify) return decision;
  const text = textOf(notifyRuleOf(automation.spec), ruling, run, outcome);
  const level = outcome ? 'info' : 'error';
  const problem = services.notices.post(
    { key: run.key, runId: run.id, level, title: automation.name, text },
    automation,
  );
  return problem ? { ...decision, notify_reason: `${ruling.reason}. ${problem}` } : decision;
}
