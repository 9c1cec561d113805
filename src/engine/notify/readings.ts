/** Reads the one value that a notify rule watches out of a result. What is not plain is said, never guessed. */
import { stripVTControlCharacters } from 'node:util';
import { isObject, type Json, type JsonObject } from '../../schema/json.ts';
import { currenciesOf, formatAmount, parseAmounts, type Amount } from '../../schema/money.ts';
import { parseJson } from '../../schema/parse-json.ts';
import { printValue } from '../../schema/template.ts';
import { KB } from '../../schema/units.ts';
import { parseBoolean, parseNumber } from '../../schema/value-types.ts';
import { listOf, quoted } from '../../schema/words.ts';
import { doubtedAfterName } from './name-or-thousands.ts';

export type Reading<Value> = { value: Value; problem?: undefined } | { value?: undefined; problem: string };
export interface Price {
  amount: number;
  currency: string | undefined;
}

/** This runs inside a transaction, so it does not search a long text. */
const LONGEST_TEXT = 64 * KB;
const AMOUNT_FIELD = /^(price|amount|value|total|cost)$/i;
const CURRENCY_FIELD = /^(price_?)?currency(_?code)?$/i;
/** What an API answers with in place of a price, or a price in another unit. */
const NO_PRICE_FIELD = /^(errors?|message|detail|(error_?|status_?)?code|status)$|cents$/i;
const BEFORE_PRICE = /\b(price|amount|total|costs?)( is| now| today)*[\s:=*]+$/i;
const AFTER_PRICE = /^(\.?(\r?\n|$)|[.,;] |\*|,-)/;
const FLAG_FIELDS = {
  available: /^(is_?)?(available|availability|(in[_ -]?)?stock)$/i,
  significant: /^(is_?)?significant$/i,
};
export type Flag = keyof typeof FLAG_FIELDS;

/** As in `"available" : false` and `**In stock:** no`. */
const LABEL_END = String.raw`[\s*_"']{0,8}[:=|?][\s*_"']{0,20}`;
const NOTHING = String.raw`(false|none|0(?![.,]\d))\b`;
/** A "no" that starts another thought, as in "In stock, no fees", is not the answer. */
const ANSWERED_NO = String.raw`(${LABEL_END}(not?\b|${NOTHING})|\W{1,3}(no\b(?! \w)|${NOTHING}))`;
const IN_STOCK = '(available|in[ _-]?stock)';
const SOLD_OUT = '(out[ _-]?of[ _-]?stock|sold[ _-]?out|unavailable)';
/** Not the 0 of "version 2.0", nor the No of "No 5". */
const DENIAL = String.raw`(\b(not|no(?! \d)|none|nothing|never|neither|zero|(?<!\d[.,])0(?![.,]\d))|n['’]t)\b`;
const FAR_DENIAL = String.raw`(${DENIAL}|\b(cannot|unable|hardly)\b)[^.,;:!\n]{0,80}`;

/** `unsure` is a denial too far off to say what it denies. */
const WORDS: Record<Flag, { no: RegExp; yes: RegExp; unsure: RegExp }> = {
  available: {
    no: new RegExp(
      String.raw`(?<!(\bnot|n['’]t|\bno longer) )\b${SOLD_OUT}\b|(${DENIAL}( \w+){0,3}|\bnon)[ -]${IN_STOCK}\b|\b${IN_STOCK}${ANSWERED_NO}`,
      'gi',
    ),
    yes: new RegExp(String.raw`\b${IN_STOCK}\b`, 'i'),
    unsure: new RegExp(String.raw`${FAR_DENIAL}\b${IN_STOCK}\b`, 'i'),
  },
  significant: {
    no: new RegExp(
      String.raw`\binsignificant\b|(${DENIAL}( \w+){0,2}|\bnon)[ -]significant\b|\bsignificant( \w+(?=\W{0,3}:))?${ANSWERED_NO}`,
      'gi',
    ),
    yes: /\bsignificant\b/i,
    unsure: new RegExp(String.raw`${FAR_DENIAL}\bsignificant\b`, 'i'),
  },
};
/** "Email me when available" and "available from 3 March" say nothing about now. */
const HEDGE = new RegExp(
  String.raw`\b(when|if|whether|once|until|will|was|soon|might|may|should be|used to|expected|unknown|unclear|(pre|back)[ -]?orders?)\b|\?|` +
    String.raw`(available|stock)( again)? (from|on|in|by|next|tomorrow|starting|later|shortly|alerts?|notifications?|\p{L}+day(?<!today)|(jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec)\p{L}*\.? \d+)\b|` +
    String.raw`(available|stock|significant)${LABEL_END}(null|n/a)\b`,
  'iu',
);

/** Colour codes and HTML's spaces have digits of their own, or split a number. */
const plainText = (value: Json | undefined): string =>
  stripVTControlCharacters(printValue(value))
    .replaceAll(/&(nbsp|thinsp|#160|#8239|#xa0);/gi, '\u00a0')
    .trim();

/** An object, also one that a command printed as JSON; else the result as it is. */
export function structureOf(result: Json): Json {
  const parsed = typeof result === 'string' && /^[{[]/.test(result) ? parseJson(result) : undefined;
  return parsed ?? result;
}

type Found = Pick<Amount, 'text' | 'value' | 'doubt' | 'currencies'>;

/** The one field with a telling name. Any other could be a status code, or mean the opposite, as `sold_out` does. */
function fieldOf(object: JsonObject, name: RegExp): Json | undefined {
  const [only, ...others] = Object.keys(object).filter((field) => name.test(field));
  return only === undefined || others.length > 0 ? undefined : object[only];
}

/** Of `eur`, `price_eur` or `btcUsd`. */
const currencyInName = (name: string): string | undefined =>
  name
    .split(/[_ -]|(?<=[a-z])(?=[A-Z])/)
    .map((word) => parseAmounts(`1 ${word}`)[0]?.currency)
    .findLast(Boolean);

function amountsInObject(object: JsonObject, needsCurrency: boolean): Found[] {
  const stated = object.currency ?? fieldOf(object, CURRENCY_FIELD);
  const named = isObject(stated) ? stated.code : stated;
  const [[name, value] = ['', null], ...others] = Object.entries(object).filter(
    ([field]) => !CURRENCY_FIELD.test(field),
  );
  if (needsCurrency && others.length === 0 && NO_PRICE_FIELD.test(name)) return [];
  // A lone field, as in {"bitcoin": {"eur": 480}}, can be nothing else, and its name may be the currency.
  const given = others.length === 0 ? value : fieldOf(object, AMOUNT_FIELD);
  const ofName = others.length === 0 && currencyInName(name);
  const currency = (typeof named === 'string' && named.trim()) || ofName;
  return amountsIn(given, needsCurrency).map((amount) => {
    if (!currency || amount.currencies.length > 0) return amount;
    const codes = currenciesOf(currency);
    return {
      ...amount,
      currencies: codes.length > 0 ? codes : [currency],
      text: `${amount.text} ${currency}`,
    };
  });
}

function amountsIn(given: Json | undefined, needsCurrency: boolean): Found[] {
  if (Array.isArray(given)) return given.flatMap((item) => amountsIn(item, needsCurrency));
  if (isObject(given)) return amountsInObject(given, needsCurrency);
  const text = plainText(given);
  if (text.length > LONGEST_TEXT) return [];
  const value = parseNumber(text);
  if (value !== undefined) return [{ text, value, currencies: [] }];
  // Among words, a bare number is as likely a model's name or an error's code as a price.
  const isPrice = ({ start, end, currencies }: Amount): boolean =>
    currencies.length > 0 ||
    ((start === 0 || BEFORE_PRICE.test(text.slice(Math.max(0, start - 30), start))) &&
      AFTER_PRICE.test(text.slice(end, end + 3)));
  return parseAmounts(text)
    .filter((amount) => !needsCurrency || isPrice(amount))
    .map((amount) => doubtedAfterName(amount, text));
}

/** A number that stands alone is taken to be in the rule's currency; a number in any other is not converted. */
export function readPrice(result: Json, currency: string | undefined): Reading<Price> {
  const given = structureOf(result);
  if (printValue(result).length > LONGEST_TEXT && !isObject(given))
    return { problem: 'The result is too long to look for one amount in it' };
  const all = amountsIn(given, currency !== undefined);
  const priced = all.filter(({ currencies }) => currencies.length > 0);
  const wanted = currency === undefined ? undefined : currenciesOf(currency);
  const fitting = priced.filter(
    ({ currencies }) => wanted?.some((code) => currencies.includes(code)) ?? true,
  );
  if (priced[0] && !fitting[0])
    return { problem: `${priced[0].text} is in another currency than ${currency}, so it was not compared` };
  const candidates = fitting[0] ? fitting : all;
  const distinct = [...new Map(candidates.map((amount) => [amount.value ?? amount.text, amount])).values()];
  const [only] = distinct;
  if (!only) return { problem: 'No amount was found in the result' };
  if (distinct.length > 1) {
    const some = listOf(
      distinct.slice(0, 4).map(({ text }) => text),
      'and',
    );
    return { problem: `The result has several amounts, such as ${some}, so none was compared` };
  }
  if (only.value === undefined) return { problem: `${only.doubt}, so it was not compared` };
  const found = only.currencies.length === 1 ? only.currencies[0] : undefined;
  return { value: { amount: only.value, currency: currency ?? found } };
}

export const formatPrice = ({ amount, currency }: Price): string => formatAmount(amount, currency);

function flagIn(given: Json | undefined, flag: Flag): boolean | undefined {
  if (isObject(given)) return flagIn(fieldOf(given, FLAG_FIELDS[flag]), flag);
  const text = plainText(given);
  if (text.length > LONGEST_TEXT) return undefined;
  if (/^\d+$/.test(text)) return Number(text) > 0;
  const plain = parseBoolean(/^(\w+)(?:$|[.,!:\n])/.exec(text)?.[1] ?? '');
  const { no, yes, unsure } = WORDS[flag];
  const rest = text.replace(no, '');
  // "Yes, it is sold out" answers another question.
  const saysNo = plain === false || rest !== text;
  const saysYes = plain === true || (yes.test(rest) && !unsure.test(rest) && !HEDGE.test(rest));
  return saysNo === saysYes ? undefined : saysYes;
}

export function readFlag(result: Json, flag: Flag): Reading<boolean> {
  const value = flagIn(structureOf(result), flag);
  if (value !== undefined) return { value };
  return { problem: `The result, ${quoted(printValue(result))}, does not say whether it is ${flag}` };
}

/** Whether an action's own `returns` has the value, so that a model need not be asked for it again. */
export function isReturned(returns: Record<string, string>, wanted: Flag | 'amount'): boolean {
  return fieldOf(returns, wanted === 'amount' ? AMOUNT_FIELD : FLAG_FIELDS[wanted]) !== undefined;
}
