import { isObject, mapStrings, stringsIn, type Json, type JsonObject } from './json.ts';

/** What `{{dotted.names}}` read from. */
export type Values = JsonObject;
export type TemplatePart = { text: string } | { name: string };

const PLACEHOLDER = /\\\{\{|\{\{ *([\p{L}_][\p{L}\p{N}_-]*(?:\.[\p{L}\p{N}_@$-]+)*) *\}\}/gu;

/** Splits text at its values. Braces around anything but a name are text, and `\{{` escapes. */
export function parseTemplate(template: string): TemplatePart[] {
  const parts: TemplatePart[] = [];
  let text = '';
  let position = 0;
  for (const match of template.matchAll(PLACEHOLDER)) {
    text += template.slice(position, match.index);
    position = match.index + match[0].length;
    if (match[1] === undefined) {
      text += '{{';
      continue;
    }
    if (text) parts.push({ text });
    parts.push({ name: match[1] });
    text = '';
  }
  text += template.slice(position);
  if (text) parts.push({ text });
  return parts;
}

/** The template that renders as exactly this text. */
export const asTemplate = (text: string): string => text.replaceAll('{{', '\\{{');

/** Every value named in any string inside `settings`. */
export function namesIn(settings: unknown): string[] {
  return stringsIn(settings)
    .flatMap(parseTemplate)
    .flatMap((part) => ('name' in part ? [part.name] : []));
}

export function secretsIn(settings: unknown): string[] {
  const names = namesIn(settings).filter((name) => name.startsWith('secrets.'));
  return [...new Set(names.map((name) => name.slice('secrets.'.length)))];
}

export function lookUp(values: Json | undefined, name: string): Json | undefined {
  let value = values;
  for (const field of name.split('.')) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, field)) return undefined;
    value = (value as JsonObject)[field];
  }
  return value;
}

/** A list prints one to a line, an object as JSON, and an absent value as nothing. */
export function printValue(value: Json | undefined): string {
  if (value === undefined || value === null) return '';
  if (Array.isArray(value)) return value.map(printValue).join('\n');
  return isObject(value) ? JSON.stringify(value) : String(value);
}

/** Fills in a template in one pass, so a value that contains braces is never read as a template. */
export function render(
  template: string,
  values: Values,
  print: (value: Json | undefined, name: string) => string = printValue,
): string {
  return parseTemplate(template)
    .map((part) => ('text' in part ? part.text : print(lookUp(values, part.name), part.name)))
    .join('');
}

/** The name, if the template is one value and nothing else. */
export function loneName(template: string): string | undefined {
  const [part, ...rest] = parseTemplate(template);
  return part && rest.length === 0 && 'name' in part ? part.name : undefined;
}

/** Fills in every string of a JSON template. A value that stands alone keeps its type. */
export function renderJson(template: Json, values: Values): Json {
  return mapStrings(template, (text) => {
    const name = loneName(text);
    return name === undefined ? render(text, values) : (lookUp(values, name) ?? null);
  });
}
