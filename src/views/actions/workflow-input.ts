import { isObject, type Json } from '../../schema/json.ts';
import type { ValueType } from '../../schema/kinds.ts';

const TYPES: Record<Exclude<ValueType, 'string'>, { wanted: string; fits(value: Json): boolean }> = {
  number: { wanted: 'a number, such as 12.5', fits: Number.isFinite },
  integer: { wanted: 'a whole number, such as 12', fits: Number.isSafeInteger },
  boolean: { wanted: 'true or false', fits: (value) => typeof value === 'boolean' },
  list: { wanted: 'a JSON list, such as ["a", "b"]', fits: Array.isArray },
  object: { wanted: 'a JSON object, such as {"a": 1}', fits: isObject },
};

/** What the user typed for a workflow's input, as a value of its type. */
export function readInput(type: ValueType, text: string): { value?: Json; problem?: string } {
  if (type === 'string') return { value: text };
  const { wanted, fits } = TYPES[type];
  const problem = `Type ${wanted}`;
  try {
    const value = JSON.parse(text) as Json;
    return fits(value) ? { value } : { problem };
  } catch {
    return { problem };
  }
}
