import type { Json } from '../../schema/json.ts';

/** Real payloads stay under 30, and the code that walks values is recursive. */
export const DEEPEST_JSON = 200;
const NUMBER = /-?\d+(?:\.\d*)?(?:[eE][+-]?\d*)?/y;

export class TooDeep extends Error {
  constructor() {
    super(`The JSON is nested more than ${DEEPEST_JSON} deep`);
  }
}

const isTooLong = (number: string): boolean =>
  /^-?\d+$/.test(number) && !Number.isSafeInteger(Number(number));

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let before = end - 1;
    while (text[before] === '\\') before--;
    if ((end - before) % 2 === 1) return end;
  }
  return text.length;
}

/**
 * JSON from outside. A whole number too long for JavaScript, such as a 64-bit id, becomes text and so
 * keeps its digits. Throws a `SyntaxError` or `TooDeep`.
 */
export function parseOutsideJson(text: string): Json {
  let depth = 0;
  let quoted = '';
  let copied = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at]!;
    if (character === '"') at = endOfString(text, at);
    else if (character === '}' || character === ']') depth--;
    else if (character === '{' || character === '[') {
      if (++depth > DEEPEST_JSON) throw new TooDeep();
    } else if (character === '-' || (character >= '0' && character <= '9')) {
      NUMBER.lastIndex = at;
      const end = NUMBER.test(text) ? NUMBER.lastIndex : at + 1;
      if (end - at > 15 && isTooLong(text.slice(at, end))) {
        quoted += `${text.slice(copied, at)}"${text.slice(at, end)}"`;
        copied = end;
      }
      at = end - 1;
    }
  }
  const value = JSON.parse(text) as Json;
  return quoted ? (JSON.parse(quoted + text.slice(copied)) as Json) : value;
}

/** The object or list that `text` holds, if it holds one. */
export function structureIn(text: string): Json | undefined {
  try {
    return /^\s*[[{]/.test(text) ? parseOutsideJson(text) : undefined;
  } catch {
    return undefined;
  }
}
