import { isObject, type Json } from '../../../src/schema/json.ts';
import { parseAmounts } from '../../../src/schema/money.ts';
import { parseJson } from '../../../src/schema/parse-json.ts';
import { listFrom } from '../draft/paths.ts';

/** How a setting is shown in a text control, and read back. `read` throws if the text can't be kept. */
export interface Codec {
  show(value: Json | undefined): string;
  read(text: string): Json | undefined;
}

function show(value: Json | undefined): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** Kept exactly as typed. */
export const prose: Codec = { show, read: (text) => text || undefined };

/** Without the spaces that pasting brings along. */
export const word: Codec = { show, read: (text) => text.trim() || undefined };

/** Text that is no plain number stays text, so that the file's check can object to it. */
export const number: Codec = {
  show,
  read: (text) => (/^-?\d+(?:\.\d*)?$/.test(text.trim()) ? Number(text) : word.read(text)),
};

/** Also as people write sums: `1,299.99`, `1.299,99` or `5万`. */
export const amount: Codec = {
  show,
  read(text) {
    const [found] = parseAmounts(text.trim());
    const isBare = found?.text === text.trim() && found.currencies.length === 0;
    return (isBare ? found.value : undefined) ?? word.read(text);
  },
};

/** An item that is `fragile` would not read back from a list's text, so it stands there as a JSON string. */
function itemCodec(fragile: RegExp): { show(item: Json): string; read(text: string): string } {
  function read(text: string): string {
    const inner = text.startsWith('"') ? parseJson(text) : undefined;
    // Quotes that were not needed are part of the item.
    return typeof inner === 'string' && needsQuotes(inner) ? inner : text;
  }
  const needsQuotes = (text: string): boolean => fragile.test(text) || read(text) !== text;
  return { read, show: (item) => (needsQuotes(show(item)) ? JSON.stringify(show(item)) : show(item)) };
}

function listCodec(items: RegExp, joiner: string, fragile: RegExp): Codec {
  const item = itemCodec(fragile);
  return {
    show: (value) => (value === '' ? '' : listFrom(value).map(item.show).join(joiner)),
    read(text) {
      const found = (text.match(items) ?? []).flatMap((one) => one.trim() || []).map(item.read);
      return found.length > 1 ? found : found[0];
    },
  };
}
export const lines = listCodec(/[^\n]+/g, '\n', /\n|^\s|\s$/);
/** A comma inside quotes, or braces as in `*.{jpg,png}`, separates nothing. */
export const commas = listCodec(
  /\s*"(?:[^"\\]|\\.)*"\s*(?=,|$)|(?:\{(?:[^{}]|\{[^{}]*\})*\}|[^,])+/g,
  ', ',
  /\n|^\s|\s$|,(?![^{]*\})/,
);

const argument = itemCodec(/\n|^$/);
/** A command written as a list: each line is one argument, spaces and all. */
export const argumentLines: Codec = {
  show: (value) => listFrom(value).map(argument.show).join('\n'),
  read: (text) => text.replace(/\n$/, '').split('\n').map(argument.read),
};

export const json: Codec = {
  show: (value) => (value === undefined ? '' : JSON.stringify(value, null, 2)),
  read(text) {
    try {
      return text.trim() ? (JSON.parse(text) as Json) : undefined;
    } catch {
      throw new Error('this is not valid JSON yet. Put each value in quotes, like "{{text}}"');
    }
  },
};

/** A fixed number, flag, list or object where the text is one; else text, such as a `{{value}}`. */
export const typed: Codec = {
  show,
  read(text) {
    try {
      return json.read(text);
    } catch {
      return text;
    }
  },
};

/** One `name: value` to a line. */
export const pairs: Codec = {
  show: (value) =>
    Object.entries(isObject(value) ? value : {})
      .map(
        ([name, item]) => `${name}: ${/\n|^\s|\s$|^"/.test(show(item)) ? JSON.stringify(item) : show(item)}`,
      )
      .join('\n'),
  read(text) {
    const entries = listFrom(lines.read(text)).map((line) => {
      const [, name, value] = /^([^:=]+?)\s*[:=]\s*(.*)$/.exec(String(line)) ?? [];
      if (!name) throw new Error(`write "${String(line)}" as name: value`);
      const unquoted = value!.startsWith('"') ? typed.read(value!) : value;
      return [name, unquoted];
    });
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  },
};
