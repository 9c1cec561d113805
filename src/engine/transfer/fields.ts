import { UserError } from '../../schema/errors.ts';
import { isObject, type Json, type JsonObject } from '../../schema/json.ts';
import { fold, suggestion } from '../../schema/nearest.ts';
import { asTemplate, namesIn } from '../../schema/template.ts';
import { asType } from '../../schema/value-types.ts';
import { listOf, quoted } from '../../schema/words.ts';

export function refuse(message: string): never {
  throw new UserError(message, 'usage');
}

const isEmpty = (value: Json | undefined): boolean =>
  value === null ||
  value === undefined ||
  (typeof value === 'string' && value.trim() === '') ||
  (typeof value === 'object' && Object.keys(value).length === 0);

/** Another tool's settings, in any letter case. It remembers what was read, so nothing is dropped unsaid. */
export class Fields {
  private readonly given = new Map<string, { key: string; value: Json; isRead: boolean }>();
  private readonly parts: Fields[] = [];

  constructor(
    settings: Json | undefined,
    private readonly path = '',
  ) {
    if (!isEmpty(settings) && !isObject(settings))
      refuse(`${path ? `"${path.slice(0, -1)}"` : 'An entry'} must hold keys and their values`);
    for (const [key, value] of Object.entries((isEmpty(settings) ? {} : settings) as JsonObject)) {
      if (this.given.has(fold(key))) refuse(`"${path}${key}" is given twice`);
      if (!isEmpty(value)) this.given.set(fold(key), { key, value: value!, isRead: false });
    }
  }

  any(key: string): Json | undefined {
    const field = this.given.get(fold(key));
    if (field) field.isRead = true;
    return field?.value;
  }

  text(key: string): string | undefined {
    return this.typed(key, 'string', 'text') as string | undefined;
  }

  /** For a name, path or keyword, where spaces at the ends mean nothing. */
  word(key: string): string | undefined {
    return this.text(key)?.trim();
  }

  flag(key: string): boolean | undefined {
    return this.typed(key, 'boolean', 'true or false') as boolean | undefined;
  }

  number(key: string): number | undefined {
    return this.typed(key, 'number', 'a number') as number | undefined;
  }

  list(key: string): string[] | undefined {
    const value = this.any(key);
    const items = value === undefined ? undefined : [value].flat();
    if (items?.some((item) => typeof item === 'object'))
      refuse(`"${this.path}${key}" must be a list of texts`);
    return items?.map(String);
  }

  /** What `meanings` has for the setting's value. */
  choice<Meaning>(key: string, meanings: Record<string, Meaning>): Meaning | undefined {
    const word = this.word(key);
    return word === undefined ? undefined : this.meaningOf(key, word, meanings);
  }

  meaningOf<Meaning>(key: string, word: string, meanings: Record<string, Meaning>): Meaning {
    const known = Object.keys(meanings);
    const match = known.find((name) => fold(name) === fold(word));
    if (match === undefined) refuse(`"${this.path}${key}" is ${quoted(word)}, not ${listOf(known, 'or')}`);
    return meanings[match]!;
  }

  part(key: string): Fields {
    const part = new Fields(this.any(key), `${this.path}${key}.`);
    this.parts.push(part);
    return part;
  }

  missing(key: string): never {
    const unread = [...this.given.values()].filter(({ isRead }) => !isRead).map((field) => field.key);
    const hint = suggestion(key, unread).replace('Did you mean', 'Is it misspelt as');
    refuse(`"${this.path}${key}" is missing${hint}`);
  }

  unread(): string[] {
    return [
      ...[...this.given.values()].flatMap(({ key, isRead }) => (isRead ? [] : this.path + key)),
      ...this.parts.flatMap((part) => part.unread()),
    ];
  }

  /** Call it last. */
  noteUnread(notes: string[]): void {
    const unread = this.unread();
    if (unread.length > 0) notes.push(`Not carried over: ${listOf(unread, 'and')}`);
  }

  private typed(key: string, type: 'string' | 'boolean' | 'number', expected: string): Json | undefined {
    const value = this.any(key);
    if (value === undefined) return undefined;
    const found = typeof value === 'object' ? '' : `, not ${quoted(String(value))}`;
    return asType(value, type) ?? refuse(`"${this.path}${key}" must be ${expected}${found}`);
  }
}

/** Another tool's text, for a setting in which we would fill in `{{values}}`. */
export function keptAsText(text: string, notes: string[]): string {
  const [name] = namesIn(text);
  const note = `{{${name}}} stays text. To make it a value, remove the backslash before it`;
  if (name !== undefined && !notes.includes(note)) notes.push(note);
  return asTemplate(text);
}
