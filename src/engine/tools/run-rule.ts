/** What a `run` pattern admits. */
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { resolvePath } from '../definitions/definition.ts';
import type { Confinement } from './confinement.ts';
import { Refusal } from './refusal.ts';

/** With these, a program that only reads would write a file or start another program. Git takes abbreviations. */
const ESCAPING_OPTIONS = [
  '--output',
  '--exec',
  '--upload-pack',
  '--receive-pack',
  '--ext-diff',
  '--open-files-in-pager',
  '--no-index',
];
const SHORTEST_ABBREVIATION = '--ou'.length;

function wordMatches(pattern: string, word: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return word === pattern;
  let position = first.length;
  for (const piece of rest) {
    const index = word.indexOf(piece, position);
    if (index < 0) return false;
    position = index + piece.length;
  }
  return word.startsWith(first) && word.endsWith(last) && word.length - last.length >= position;
}

/**
 * The arguments that the model chose, or undefined if the command does not match. A `*` stands for any text
 * within one argument; alone and last, for any further arguments.
 */
export function freeArguments(pattern: string[], argv: string[]): string[] | undefined {
  const open = pattern.at(-1) === '*';
  const fixed = open ? pattern.slice(0, -1) : pattern;
  if (open ? argv.length < fixed.length : argv.length !== fixed.length) return undefined;
  if (!fixed.every((word, index) => wordMatches(word, argv[index]!))) return undefined;
  return argv.filter((word, index) => word !== pattern[index]);
}

/** Keeps a free argument from undoing the file tools' rules, as `cat .env` or `git log --output=x` would. */
export function checkFreeArgument(argument: string, files: Confinement): void {
  const [option = ''] = argument.split('=');
  if (option.length >= SHORTEST_ABBREVIATION && ESCAPING_OPTIONS.some((name) => name.startsWith(option)))
    throw new Refusal(`${option} can write files or start programs, so a * does not stand for it`);
  if (/^https?:\/\//i.test(argument)) return;
  // A path also hides in `--file=PATH`, `-fPATH`, `@PATH` and `HEAD:PATH`.
  const paths = [argument, argument.replace(/^-\w|^@/, ''), argument.replace(/^[^=:]{2,}[=:]/, '')];
  for (const path of new Set(paths)) {
    if (existsSync(dirname(resolvePath(files.cwd, path)))) files.readable(path);
  }
}
