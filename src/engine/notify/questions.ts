import { notifyRuleOf } from '../../schema/defaults.ts';
import { actionKindOf } from '../../schema/kinds.ts';
import type { Question } from '../actions/action.ts';
import type { AutomationDefinition } from '../definitions/definition.ts';
import { asData } from '../models/outside.ts';
import type { Services } from '../services.ts';
import { recall } from './memory.ts';
import { isReturned } from './readings.ts';

export const ANSWERS = {
  amount: 'notify_amount',
  available: 'notify_available',
  significant: 'notify_significant',
  changed: 'notify_changed',
} as const;

const MAY_ASK_A_MODEL = new Set(['ask', 'agent', 'workflow', 'steps']);

const FLAG_QUESTIONS = {
  available: 'Can the thing in question be had right now? Pre-orders and waiting lists do not count.',
  significant: 'Did you find something significant: worth interrupting the user for, given what they asked?',
};

function changedSince(told: string | undefined): Question[] {
  if (told === undefined) return [];
  const question = `Do the facts in your answer differ from those in the earlier answer below? Other wording, order or layout, and the time of checking, are no difference.\n${asData('earlier answer', told)}`;
  return [{ name: ANSWERS.changed, type: 'boolean', question }];
}

/** What the rule needs a model to answer along with its result. */
export function questionsFor(automation: AutomationDefinition, services: Services): Question[] {
  const { spec } = automation;
  const rule = notifyRuleOf(spec);
  if (!MAY_ASK_A_MODEL.has(actionKindOf(spec.do) ?? '')) return [];
  const returns = (spec.do?.ask ?? spec.do?.agent)?.returns;
  if (typeof rule === 'object') {
    // A returned number that names no currency could be in any.
    if (returns && isReturned(returns, 'amount') && (!rule.currency || 'currency' in returns)) return [];
    const form = rule.currency
      ? 'followed by the ISO code of the currency that the source gives it in, such as "1299.90 CHF". Never convert it'
      : 'followed by the ISO code of its currency if it is money';
    const question = `The one current amount that the task is about, in digits with a decimal point and no grouping, ${form}.`;
    return [{ name: ANSWERS.amount, type: 'string', question }];
  }
  if (rule === 'on_change') return returns ? [] : changedSince(recall(automation, services).told);
  if (rule !== 'available' && rule !== 'significant') return [];
  const flag: Question = { name: ANSWERS[rule], type: 'boolean', question: FLAG_QUESTIONS[rule] };
  const { held, told } = recall(automation, services);
  return [
    ...(returns && isReturned(returns, rule) ? [] : [flag]),
    ...(rule === 'significant' && held ? changedSince(told) : []),
  ];
}
