import type { Workflow } from '../../schema/files/workflow.ts';
import type { Json, JsonObject } from '../../schema/json.ts';
import { lookUp, printValue, renderJson, type Values } from '../../schema/template.ts';
import { describeType, readAs } from '../../schema/value-types.ts';
import { quoted } from '../../schema/words.ts';
import type { Definition } from '../definitions/definition.ts';
import { RunError } from '../run-error.ts';

const MOST_ITEMS = 10_000;

/** The workflow's inputs, each of its type, from the templates that the caller gives. */
export function bindInputs(
  { name, spec }: Definition<Workflow>,
  given: JsonObject,
  values: Values,
): JsonObject {
  const invalid = (problem: string): RunError => new RunError('invalid_input', `${name}: ${problem}`);
  const unknown = Object.keys(given).find((input) => !Object.hasOwn(spec.inputs, input));
  if (unknown !== undefined) throw invalid(`it has no input ${quoted(unknown)}`);
  const filled = renderJson(given, values);
  const bound = Object.entries(spec.inputs).map(([input, { type, required, default: standard }]) => {
    const value = lookUp(filled, input) ?? standard ?? null;
    if (value === null && required) throw invalid(`the required input ${quoted(input)} has no value`);
    const converted = value === null ? null : readAs(value, type);
    if (converted !== undefined) return [input, converted];
    const shown = typeof value === 'string' ? quoted(value) : quoted(JSON.stringify(value));
    throw invalid(`the input ${quoted(input)} must be ${describeType(type)}, but is ${shown}`);
  });
  return Object.fromEntries(bound) as JsonObject;
}

/** What `for_each` goes through: a list, JSON text of one, or the lines of other text. */
export function itemsOf(template: Json, values: Values): Json[] {
  const given = renderJson(template, values) ?? [];
  const list = readAs(given, 'list') as Json[] | undefined;
  if (!list && typeof given !== 'string')
    throw new RunError('invalid_input', `for_each needs a list, but got ${quoted(printValue(given))}`);
  const items =
    list ??
    printValue(given)
      .split(/\r?\n/)
      .filter((line) => line.trim());
  if (items.length > MOST_ITEMS)
    throw new RunError('limit', `for_each takes up to ${MOST_ITEMS} items, but got ${items.length}`);
  return items;
}
