import * as z from 'zod';
import type { Json } from '../json.ts';
import { VALUE_TYPES } from '../kinds.ts';
import { loneName } from '../template.ts';
import { formatDuration, parseDuration, parseSize } from '../units.ts';
import { listOf, quoted } from '../words.ts';

/** Text that `parse` reads. Where it can't, the error shows what was expected. */
export function parsed<Output>(
  parse: (text: string) => Output | undefined,
  expected: string,
): z.ZodType<Output, string> {
  return z.string({ error: `expected ${expected}` }).transform((value, context) => {
    const output = parse(value);
    if (output === undefined) context.addIssue(`${quoted(value)} is not ${expected}`);
    return output as Output;
  });
}

/** Milliseconds. */
export const duration = parsed(parseDuration, 'a duration such as 30s or 1h 30m');
export const durationOfAtLeast = (least: number): z.ZodType<number, string> =>
  duration.refine((value) => value >= least, `must be ${formatDuration(least)} or more`);
/** Bytes. */
export const size = parsed(parseSize, 'a size such as 256KB');

export const text = z.string().regex(/\S/, "can't be empty");
export const count = z.int().min(1);
/** Text that may be empty. The reader gives a number or `true` here as it was typed. */
export const scalarText = z.string();
export const textMap = z.record(z.string(), scalarText);
/** Data that goes on as JSON, so `19.90` is a number. */
export const json = z.any() as z.ZodType<Json, Json>;
/** Data whose type is settled where it is used, so `1.10` stays as it was typed. */
export const untypedJson = z.any() as z.ZodType<Json, Json>;
/** A value's name. People often put the braces around it. */
export const bareName = text.transform((name) => loneName(name) ?? name.trim());
export const secretName = bareName.transform((name) => name.replace(/^secrets\./, ''));
export const valueType = z.enum(VALUE_TYPES);

export function oneOrMany<Item extends z.ZodType>(
  item: Item,
): z.ZodType<z.output<Item>[], z.input<Item> | z.input<Item>[]> {
  return z.union([z.array(item), item.transform((one) => [one])]) as never;
}

/** A check that exactly one of `keys` is given, or at most one if `optional`. */
export function oneOf(
  keys: readonly string[],
  optional = false,
): (value: object, context: z.RefinementCtx) => void {
  return (value, context) => {
    const given = keys.filter((key) => (value as Record<string, unknown>)[key] !== undefined);
    if (given.length > 1) context.addIssue(`has ${listOf(given, 'and')}, but takes only one of them`);
    if (given.length === 0 && !optional) context.addIssue(`needs one of ${listOf(keys, 'or')}`);
  };
}
