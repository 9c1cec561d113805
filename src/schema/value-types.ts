import { isObject, type Json } from './json.ts';
import type { ValueType } from './kinds.ts';
import { parseJson } from './parse-json.ts';

export function parseBoolean(text: string): boolean | undefined {
  if (/^(?:true|yes|on)$/i.test(text.trim())) return true;
  return /^(?:false|no|off)$/i.test(text.trim()) ? false : undefined;
}

/** Takes no thousands separator but `_`, because `1,299` is two different numbers in Europe and America. */
export function parseNumber(text: string): number | undefined {
  const plain = text.trim().replace(/(?<=\d)_(?=\d)/g, '');
  const number = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i.test(plain) ? Number(plain) : Number.NaN;
  return Number.isFinite(number) ? number : undefined;
}

/** `value` as a `type`, where nothing is lost by that; otherwise undefined. */
export function asType(value: Json, type: ValueType): Json | undefined {
  if (type === 'list') return Array.isArray(value) ? value : undefined;
  if (type === 'object') return isObject(value) ? value : undefined;
  if (typeof value === 'object') return undefined;
  if (type === 'string') return String(value);
  if (type === 'boolean') return parseBoolean(String(value));
  const number = parseNumber(String(value));
  return type === 'number' || Number.isSafeInteger(number) ? number : undefined;
}

/** As `asType`, for what a command or a model gave: a list or an object may come as JSON text. */
export function readAs(value: Json, type: ValueType): Json | undefined {
  const isStructure = type === 'list' || type === 'object';
  return asType(isStructure && typeof value === 'string' ? (parseJson(value) ?? value) : value, type);
}

const EXAMPLES: Partial<Record<ValueType, string>> = { list: '["a", "b"]', object: '{"name": "Ada"}' };

/** For an error that says what a value must be. */
export function describeType(type: ValueType): string {
  return EXAMPLES[type] ? `of type ${type}, such as ${EXAMPLES[type]}` : `of type ${type}`;
}
