import type { Scalar } from 'yaml';
import type { Json } from '../../json.ts';
import { fold } from '../../nearest.ts';
import { parseBoolean, parseNumber } from '../../value-types.ts';
import type { Shape } from './shape.ts';

const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;

/** YAML's reading where any type will do, except that no number is turned into another. */
function anyType(value: Json, typed: string, keepsSpelling: boolean): Json {
  if (typeof value !== 'number' || (Number.isFinite(value) && String(value) === typed)) return value;
  const isExact = JSON_NUMBER.test(typed) && Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  return isExact && !keepsSpelling ? value : typed;
}

/** A scalar as the type that its place takes. What doesn't fit is left for the schema to refuse. */
export function readScalar(node: Scalar, shape: Shape): Json {
  const typed = typeof node.value === 'string' ? node.value : (node.source ?? '');
  const value = typeof node.value === 'object' && node.value !== null ? typed : (node.value as Json);
  if (shape.free) return anyType(value, typed, shape.free === 'untyped');
  const choice = shape.choices?.find((name) => fold(name) === fold(typed));
  if (choice !== undefined) return choice;
  if (shape.text) return shape.number && value !== null ? anyType(value, typed, true) : typed;
  if (shape.boolean) return parseBoolean(typed) ?? typed;
  return (shape.number ? parseNumber(typed) : undefined) ?? typed;
}
