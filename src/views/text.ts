/** Makes names, results and errors fit the editor's native controls, and stay text in them. */
import { stripVTControlCharacters } from 'node:util';
import { shorten } from '../schema/words.ts';

const ZERO_WIDTH_SPACE = '\u200b';

export function oneLine(text: string, length = 200): string {
  const line = stripVTControlCharacters(text)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return line.length > length ? shorten(line, length) : line;
}

/** For quick picks and the status bar, which draw `$(name)` as an icon. */
export function plainLabel(text: string, length?: number): string {
  return oneLine(text, length).replaceAll('$(', `$${ZERO_WIDTH_SPACE}(`);
}

/** For notifications and a view's message, where `[text](command:…)` is a link and nothing escapes it. */
export function plainMessage(text: string, length = 400): string {
  return plainLabel(text, length).replaceAll('](', `]${ZERO_WIDTH_SPACE}(`);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** For tooltips. With all punctuation escaped, not even a bare address becomes a link. */
export function plainMarkdown(text: string, length = 600): string {
  return oneLine(text, length).replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

export function listed(names: string[], most: number): string {
  const rest = names.length - most;
  return `${names.slice(0, most).join(', ')}${rest > 0 ? ` and ${rest} more` : ''}`;
}
