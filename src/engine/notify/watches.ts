/** The rules that compare a result with earlier ones. Each is pure. */
import type { NotifyRule } from '../../schema/files/automation.ts';
import { isObject, mapStrings, type Json } from '../../schema/json.ts';
import { printValue } from '../../schema/template.ts';
import { KB } from '../../schema/units.ts';
import type { Outcome } from '../actions/action.ts';
import { hashOf } from '../disk.ts';
import type { Memory } from './memory.ts';
import { ANSWERS } from './questions.ts';
import { formatPrice, readFlag, readPrice, structureOf, type Flag } from './readings.ts';

/** Of an earlier answer, a model is shown this much. */
const LONGEST_TOLD = 16 * KB;

export interface Ruling {
  notify: boolean;
  reason: string;
  /** What to remember from now on, if that changes. */
  memory?: Memory;
  watched?: number;
}

const toldOf = (result: Json): string => printValue(result).slice(0, LONGEST_TOLD);
const loosely = (text: string): string => text.toLowerCase().replaceAll(/\s+/g, ' ').trim();

function fingerprintOf(result: Json, byModel: boolean): string {
  const value = structureOf(result);
  const inKeyOrder = (_key: string, item: Json): Json =>
    isObject(item) ? Object.fromEntries(Object.entries(item).toSorted(([a], [b]) => (a < b ? -1 : 1))) : item;
  return hashOf(JSON.stringify(byModel ? mapStrings(value, loosely) : value, inKeyOrder));
}

export function watchChange({ result, answers }: Outcome, last: Memory, byModel: boolean): Ruling {
  const fingerprint = fingerprintOf(result, byModel);
  const memory = { fingerprint, told: byModel ? toldOf(result) : undefined };
  if (last.fingerprint === undefined)
    return { notify: false, reason: 'This first result is the baseline for later changes', memory };
  if (fingerprint === last.fingerprint) return { notify: false, reason: 'The result did not change' };
  if (typeof result === 'string' && answers?.[ANSWERS.changed] === false)
    return {
      notify: false,
      reason: 'The wording changed, but not the facts',
      memory: { ...last, fingerprint },
    };
  return { notify: true, reason: 'The result changed', memory };
}

/** In the form that the model was asked for, the point of "1.799 EUR" is a decimal one. */
function asAsked(answer: Json | undefined): Json | undefined {
  const [, amount, currency] = /^(-?\d+\.\d+) ([A-Z]{3})$/.exec(printValue(answer)) ?? [];
  return amount ? { amount, currency } : answer;
}

export function watchAmount(
  rule: Exclude<NotifyRule, string>,
  { result, answers }: Outcome,
  last: Memory,
): Ruling {
  const answer = answers?.[ANSWERS.amount];
  if (answer === null) return { notify: false, reason: 'The model found no amount' };
  const { value: price, problem } = readPrice(asAsked(answer) ?? result, rule.currency);
  if (!price) return { notify: false, reason: problem };
  const { amount } = price;
  const [side, limit] = rule.below === undefined ? ['above', rule.above!] : ['below', rule.below];
  const held = side === 'below' ? amount < limit : amount > limit;
  const notify = held && (!last.held || last.amount !== amount);
  const verb = held ? (notify ? 'is' : 'is still') : 'is not';
  const reason = `${formatPrice(price)} ${verb} ${side} ${formatPrice({ ...price, amount: limit })}`;
  return { notify, reason, watched: amount, memory: { held, amount } };
}

export function watchFlag(flag: Flag, { result, answers }: Outcome, last: Memory): Ruling {
  const answer = answers?.[ANSWERS[flag]];
  if (answer === null) return { notify: false, reason: `The model could not tell whether it is ${flag}` };
  const { value: held, problem } = readFlag(answer ?? result, flag);
  if (held === undefined) return { notify: false, reason: problem };
  if (!held) return { notify: false, reason: `It is not ${flag}`, memory: { held } };
  if (last.held && answers?.[ANSWERS.changed] !== true)
    return { notify: false, reason: `It is still ${flag}, as you were told` };
  const told = flag === 'significant' ? toldOf(result) : undefined;
  return { notify: true, reason: `It is ${flag}`, memory: { held, told } };
}
