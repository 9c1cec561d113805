/** What a zod schema accepts at one place, so that text can be read with that in mind. */
import type * as z from 'zod';
import { fold } from '../../nearest.ts';
import { json, untypedJson } from '../fields.ts';

type Schema = z.core.$ZodType;

export interface Shape {
  text?: boolean;
  number?: boolean;
  boolean?: boolean;
  choices?: string[];
  /** Fixed keys, by their folded names. */
  keys?: Map<string, { name: string; schema: Schema }>;
  /** The values of a map whose keys are free. */
  values?: Schema;
  items?: Schema;
  /** Any JSON. */
  free?: 'typed' | 'untyped';
}

const shapes = new WeakMap<Schema, Shape>();

export function shapeOf(schema: Schema): Shape {
  if (!shapes.has(schema)) shapes.set(schema, inspect(schema));
  return shapes.get(schema)!;
}

function inspect(schema: Schema): Shape {
  if (schema === json || schema === untypedJson)
    return { free: schema === json ? 'typed' : 'untyped', values: schema, items: schema };
  // oxlint-disable-next-line no-underscore-dangle -- zod's documented way to inspect a schema
  const { def } = (schema as z.core.$ZodTypes)._zod;
  switch (def.type) {
    case 'string':
      return { text: true };
    case 'number':
      return { number: true };
    case 'boolean':
      return { boolean: true };
    case 'enum':
      return { choices: Object.values(def.entries).map(String) };
    case 'literal':
      return { choices: def.values.map(String) };
    case 'array':
      return { items: def.element };
    case 'record':
      return { values: def.valueType };
    case 'object':
      return {
        keys: new Map(
          Object.entries(def.shape).map(([name, inner]) => [fold(name), { name, schema: inner }]),
        ),
      };
    case 'union':
      return Object.assign({}, ...def.options.map(shapeOf));
    case 'pipe':
      return shapeOf(def.in);
    case 'lazy':
      return shapeOf(def.getter());
    default:
      return 'innerType' in def ? shapeOf(def.innerType) : {};
  }
}

/** Every map under `root` that takes `key`, as dotted paths, the shallowest first. The top level is ''. */
export function placesOf(key: string, root: Schema): string[] {
  const places: string[] = [];
  const seen = new Set<Shape['keys']>();
  const queue: [Schema, string[]][] = [[root, []]];
  for (const [schema, path] of queue) {
    const { keys, items, values, free } = shapeOf(schema);
    if (free || (keys && seen.has(keys))) continue;
    seen.add(keys);
    if (keys?.has(fold(key))) places.push(path.join('.'));
    for (const inner of keys?.values() ?? []) queue.push([inner.schema, [...path, inner.name]]);
    if (items) queue.push([items, path]);
    if (values) queue.push([values, [...path, 'NAME']]);
  }
  return places;
}
