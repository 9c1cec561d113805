/** A result as running text, for a row or a notice. */
import { isObject, type Json } from '../json.ts';
import type { Run } from '../run.ts';

const MARKDOWN_MARKS = /^ *(?:#+|[*>-]) |^[ |:-]+$|^```.*|\*\*|`|\||\[([^[\]]*)\]\([^()]*\)/gm;

export const withoutMarks = (markdown: string): string => markdown.replaceAll(MARKDOWN_MARKS, '$1');

export function inline(value: Json | undefined): string {
  if (Array.isArray(value)) return value.map(inline).join(', ');
  if (!isObject(value)) return String(value ?? '');
  return Object.entries(value)
    .map(([name, field]) => `${name}: ${inline(field)}`)
    .join(', ');
}

/** A model's Markdown loses its marks. What a command printed stays as it is. */
export function resultText({ model, result }: Pick<Run, 'model' | 'result'>): string {
  return model !== null && typeof result === 'string' ? withoutMarks(result) : inline(result);
}
