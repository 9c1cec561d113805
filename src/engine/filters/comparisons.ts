/** The conditions that test one value. Each throws an `Error` where it can't be evaluated. */
import type { Condition } from '../../schema/files/condition.ts';
import { isObject, type Json } from '../../schema/json.ts';
import { parseAmounts } from '../../schema/money.ts';
import { lookUp, printValue, render, type Values } from '../../schema/template.ts';
import { parseNumber } from '../../schema/value-types.ts';
import { quoted } from '../../schema/words.ts';
import { escapePattern, matchesPattern, matchGlobs } from './patterns.ts';

/** Capitals, because "ß" and a final "ς" have no one-to-one lower case. */
const folded = (text: string): string => text.normalize().toLowerCase().toUpperCase();

const itemsOf = (value: Json | undefined): (Json | undefined)[] => (Array.isArray(value) ? value : [value]);

const filled = (operand: string, values: Values, escape = (text: string): string => text): string =>
  operand.includes('{{') ? render(operand, values, (value) => escape(printValue(value))) : operand;

function numberIn(value: Json | undefined, name: string): number {
  if (typeof value === 'number') return value;
  if (value === undefined || value === null)
    throw new Error(`there is no ${name}. To skip such events, first test it with "exists"`);
  const text = printValue(value).trim();
  const [amount] = typeof value === 'string' && text.length < 100 ? parseAmounts(text) : [];
  const isPrice = amount?.text === text && amount.currencies.length > 0;
  const number = isPrice ? amount.value : parseNumber(typeof value === 'string' ? text : '');
  if (number === undefined) throw new Error((isPrice && amount.doubt) || `${quoted(text)} is not a number`);
  return number;
}

function isEqual(value: Json | undefined, wanted: string | number | boolean): boolean {
  const text = printValue(value).trim();
  return typeof wanted === 'number' || typeof value === 'number'
    ? parseNumber(text) !== undefined && parseNumber(text) === parseNumber(String(wanted))
    : folded(text) === folded(String(wanted).trim());
}

/** The items of the condition's value that fit its globs. */
export function globMatches({ value: name, glob }: Condition, values: Values): Json[] {
  const items = itemsOf(lookUp(values, name!)).filter((item) => item !== undefined);
  const globs = glob!.map((one) => filled(one, values, (text) => escapePattern(text).replaceAll('!', '\\!')));
  const folder = lookUp(values, 'folder.path');
  const fits = matchGlobs(globs, items.map(printValue), typeof folder === 'string' ? folder : undefined);
  return items.filter((_, index) => fits[index]);
}

/** For every operator but `glob`. */
export function compare(condition: Condition, values: Values): boolean {
  const { value: name, contains, contains_any: any, contains_all: all, equals, matches, exists } = condition;
  const value = lookUp(values, name!);
  if (exists !== undefined) return exists === (value !== undefined && value !== null);
  if (condition.above !== undefined) return numberIn(value, name!) > condition.above;
  if (condition.below !== undefined) return numberIn(value, name!) < condition.below;
  if (matches !== undefined)
    return matchesPattern(filled(matches, values, escapePattern), itemsOf(value).map(printValue));
  if (equals !== undefined) {
    const wanted = typeof equals === 'string' ? filled(equals, values) : equals;
    return itemsOf(value).some((item) => isEqual(item, wanted));
  }
  const text = folded(printValue(value));
  const has = (part: string): boolean => text.includes(folded(filled(part, values)));
  return all ? all.every(has) : (any ?? [contains!]).some(has);
}

function replaced(holder: Json | undefined, [field, ...rest]: string[], value: Json): Json {
  if (field === undefined) return value;
  const inner = replaced(lookUp(holder, field), rest, value);
  return Array.isArray(holder)
    ? holder.with(Number(field), inner)
    : { ...(isObject(holder) && holder), [field]: inner };
}

/** The values with one list cut down to `kept`; `text` too, where it is that list. */
export function narrowed(values: Values, name: string, kept: Json[]): Values {
  const list = lookUp(values, name);
  if (!Array.isArray(list) || kept.length === list.length) return values;
  const keeps = new Set(kept);
  const items = list.filter((item) => keeps.has(item));
  const text = values.text === printValue(list) ? { text: printValue(items) } : {};
  return replaced({ ...values, ...text }, name.split('.'), items) as Values;
}
