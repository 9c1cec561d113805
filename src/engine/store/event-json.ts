/**
 * An event as it is stored: its values as JSON. Most bring their payload twice, as text and parsed. Then the
 * text follows a line break, unescaped, and `parseOutsideJson` must go on reading all that it once accepted.
 */
import type { JsonObject } from '../../schema/json.ts';
import type { Values } from '../../schema/template.ts';
import { parseOutsideJson } from '../net/json.ts';

export type ValuePath = [group: string, name: string];

export function packEvent(values: Values, parsedText?: ValuePath): string {
  if (!parsedText) return JSON.stringify(values);
  const [group, name] = parsedText;
  const rest = { ...values, text: parsedText, [group]: { ...(values[group] as JsonObject), [name]: null } };
  return `${JSON.stringify(rest)}\n${values.text as string}`;
}

export function unpackEvent(packed: string): Values {
  const end = packed.indexOf('\n');
  if (end < 0) return JSON.parse(packed) as Values;
  const values = JSON.parse(packed.slice(0, end)) as Values;
  const [group, name] = values.text as ValuePath;
  values.text = packed.slice(end + 1);
  (values[group] as JsonObject)[name] = parseOutsideJson(values.text);
  return values;
}
