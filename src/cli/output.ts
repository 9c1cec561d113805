import { styleText } from 'node:util';
import type { Command } from 'commander';
import { globalsOf } from './options.ts';

export type Colour = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;

function takesColour(stream: NodeJS.WriteStream): boolean {
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== '0' : stream.isTTY && TERM !== 'dumb';
}

/** Text from a run or a file stays text: nothing in it can steer the terminal. */
export function inert(text: string): string {
  // oxlint-disable-next-line no-control-regex -- removing them is the point
  return text.replaceAll(/\u001B\[[\d;]*m|[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu, '');
}

/** For text that is inert already. */
export function tint(
  colour: Colour | undefined,
  text: string,
  stream: NodeJS.WriteStream = process.stdout,
): string {
  return colour && takesColour(stream) ? styleText(colour, text, { validateStream: false }) : text;
}

export function paint(colour: Colour | undefined, text: string, stream?: NodeJS.WriteStream): string {
  return tint(colour, inert(text), stream);
}

/** The lines must be inert or painted already. */
export function print(...lines: string[]): void {
  if (lines.length > 0) process.stdout.write(`${lines.join('\n')}\n`);
}

/** For the person, and not part of the result. */
export function printNote(text: string, colour?: Colour): void {
  process.stderr.write(`${paint(colour, text, process.stderr)}\n`);
}

export function printError(message: string): void {
  process.stderr.write(`${paint('red', 'error:', process.stderr)} ${inert(message)}\n`);
}

/** Prints `value` with `--json`, and otherwise what `words` makes of it: a string is made inert. */
export async function answer(
  command: Command,
  value: unknown,
  words: () => string | string[] | Promise<string[]>,
): Promise<void> {
  if (globalsOf(command).json) return print(JSON.stringify(value, null, process.stdout.isTTY ? 2 : 0));
  const lines = await words();
  print(...(typeof lines === 'string' ? [inert(lines)] : lines));
}

/** Labels and their values, one under another. Empty ones are left out. */
export function facts(
  pairs: [label: string, value: string | number | null | undefined, colour?: Colour][],
): string[] {
  const shown = pairs.filter(([, value]) => value !== null && value !== undefined && value !== '');
  const width = Math.max(...shown.map(([label]) => label.length)) + 2;
  return shown.map(
    ([label, value, colour]) =>
      paint('dim', label.padEnd(width)) +
      paint(colour, String(value).replaceAll('\n', `\n${' '.repeat(width)}`)),
  );
}

export function paintDiff(diff: string): string[] {
  const colours: Record<string, Colour> = { '+': 'green', '-': 'red', '@': 'cyan' };
  return diff
    .trimEnd()
    .split('\n')
    .map((line) => paint(colours[line.charAt(0)], line));
}

export async function diffOf(path: string, before: string, after: string): Promise<string[]> {
  const { createPatch } = await import('diff');
  return [
    paint('bold', path),
    ...paintDiff(createPatch(path, before, after).split('\n').slice(4).join('\n')),
  ];
}
