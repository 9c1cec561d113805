import * as z from 'zod';
import type { Json } from '../json.ts';
import { VALUE_TYPES } from '../kinds.ts';
import { formatDuration, parseDuration, parseSize } from '../units.ts';

/** Text that `parse` reads. Where it can't, the error shows what was expected. */
export function parsed<Output>(
  parse: (text: string) => Output | undefined,
  expected: string,
): z.ZodType<Output, string> {
  return z.string({ error: `expected ${expected}` }).transform((value, context) => {
    const output = parse(value);
    if (output === undefined) context.addIssue(`"${value}" is not ${expected}`);
    return output as Output;
  });
}

/** Milliseconds. */
export const duration = parsed(parseDuration, 'a duration such as 30s or 1h 30m');
export const durationOfAtLeast = (least: number): z.ZodType<number, string> =>
  duration.refine((value) => value >= least, `must be ${formatDuration(least)} or more`);
/** Bytes. */
export const size = parsed(parseSize, 'a size such as 256KB');

export const text = z.string().min(1);
export const count = z.int().min(1);
export const scalarText = z.union([z.string(), z.number(), z.boolean()]).transform(String);
export const textMap = z.record(z.string(), scalarText);
export const json = z.json() as z.ZodType<Json, Json>;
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
    if (given.length > 1) context.addIssue(`has ${given.join(' and ')}, but takes only one of them`);
    if (given.length === 0 && !optional) context.addIssue(`needs one of ${keys.join(', ')}`);
  };
}
