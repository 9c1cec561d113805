import { isObject, type Json } from '../../../src/schema/json.ts';
import type { Path } from '../../../src/schema/problem.ts';

export type { Path };

export function valueAt(data: Json | undefined, path: Path): Json | undefined {
  let value = data;
  for (const step of path) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, step)) return undefined;
    value = (value as Record<string | number, Json>)[step];
  }
  return value;
}

/** A copy of `data` with `value` at `path`. Undefined removes the setting, or the list's item. */
export function withValue(data: Json | undefined, path: Path, value: Json | undefined): Json | undefined {
  const [step, ...rest] = path;
  if (step === undefined) return value;
  const inner = withValue(valueAt(data, [step]), rest, value);
  if (inner === undefined && valueAt(data, [step]) === undefined) return data;
  if (typeof step === 'number') {
    const list = Array.isArray(data) ? data : [];
    return inner === undefined ? list.toSpliced(step, 1) : list.toSpliced(step, 1, inner);
  }
  const entries = Object.entries({ ...(isObject(data) ? data : {}), [step]: inner });
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
}

/** Many settings take one item or a list of them. */
export function listFrom(value: Json | undefined): Json[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

/** Which of `keys` is there, even with nothing in it yet. */
export function keyAmong<Key extends string>(value: Json | undefined, keys: readonly Key[]): Key | undefined {
  return keys.find((key) => valueAt(value, [key]) !== undefined);
}

export function startsWith(path: Path, start: Path): boolean {
  return start.every((step, index) => path[index] === step);
}

/** Equal, whatever the order of their keys. */
export function sameJson(left: unknown, right: unknown): boolean {
  if (typeof left !== 'object' || typeof right !== 'object' || !left || !right) return Object.is(left, right);
  const entries = Object.entries(left);
  return (
    Array.isArray(left) === Array.isArray(right) &&
    entries.length === Object.keys(right).length &&
    entries.every(([key, item]) => sameJson(item, valueAt(right as Json, [key])))
  );
}
