/**
 * An event as it is stored. Most bring their payload twice, as text and parsed, and only the text is kept.
 * So `parseOutsideJson` must go on reading all that it once accepted.
 */
import type { JsonObject } from '../../schema/json.ts';
import type { Values } from '../../schema/template.ts';
import { parseOutsideJson } from '../net/json.ts';

export type ValuePath = [group: string, name: string];

export function packEvent(values: Values, parsedText?: ValuePath): string {
  if (!parsedText) return JSON.stringify(values);
  const [group, name] = parsedText;
  return JSON.stringify({
    ...values,
    [group]: { ...(values[group] as JsonObject), [name]: null },
    parsedText,
  });
}

export function unpackEvent(json: string): Values {
  const { parsedText, ...values } = JSON.parse(json) as Values & { parsedText?: ValuePath };
  if (parsedText)
    (values[parsedText[0]] as JsonObject)[parsedText[1]] = parseOutsideJson(values.text as string);
  return values;
}
