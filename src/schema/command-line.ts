/** A command is split into words before its values go in, so no value can add, end or join an argument. */
import { messageOf, UserError } from './errors.ts';
import { misplacedValue } from './interpreters.ts';
import { loneName, lookUp, namesIn, printValue, render, type Values } from './template.ts';

export type CommandLine = string | string[];

const PIECE = /(\s+)|"([^"]*)"|'([^']*)'|(\{\{ *[^\s"'{}|&<>;]+ *\}\}|[^\s"'{]+|\{)|(["'])/gy;
const OPERATOR = /\|\|?|&&|>>?|</;

const needsShell = (what: string): UserError =>
  new UserError(
    `${what} means nothing in "command", which runs without a shell. Use "shell" for a script, or put it in quotes to pass it as text`,
  );

/** A command's words, with `{{values}}` still in place. Throws a `UserError` for a line that needs a shell. */
export function splitCommand(command: CommandLine): string[] {
  if (Array.isArray(command)) return command;
  const words: string[] = [];
  let word: string | undefined;
  let unquotedEnd = '';
  const endWord = (): void => {
    if (/[;&]$/.test(unquotedEnd)) throw needsShell(`An unquoted ${unquotedEnd.at(-1)}`);
    if (word !== undefined) words.push(word);
    word = undefined;
  };
  for (const [, space, doubleQuoted, singleQuoted, bare, openQuote] of command.trim().matchAll(PIECE)) {
    if (openQuote) throw new UserError(`The command opens a ${openQuote} quote and never closes it`);
    const operator = bare && OPERATOR.exec(bare)?.[0];
    if (operator) throw needsShell(`An unquoted ${operator}`);
    if (space?.includes('\n')) throw needsShell('A second line');
    if (space) endWord();
    else word = (word ?? '') + (doubleQuoted ?? singleQuoted ?? bare);
    unquotedEnd = bare ?? '';
  }
  endWord();
  return words;
}

/** The line that `splitCommand` turns back into these words. */
export function joinCommand(words: string[]): string {
  return words.map(quoteWord).join(' ');
}

function quoteWord(word: string): string {
  if (/^[^\s"'|&<>;{]+$/.test(word)) return word;
  if (!word.includes('"')) return `"${word}"`;
  return `'${word.replaceAll("'", `'"'"'`)}'`;
}

function checkedWords(command: CommandLine): string[] {
  const words = splitCommand(command);
  if (!words[0]) throw new UserError('The command names no program');
  const variable = /^([A-Za-z_]\w*)=/.exec(words[0])?.[1];
  if (variable) throw new UserError(`A command starts with its program. Set ${variable} under "env"`);
  const problem = misplacedValue(words);
  if (problem) throw new UserError(problem);
  return words;
}

/** What is wrong with a command, whatever its values turn out to be. */
export function checkCommand(command: CommandLine): string[] {
  try {
    checkedWords(command);
    return [];
  } catch (error) {
    return [messageOf(error)];
  }
}

/**
 * The program and its arguments. A `~` that the file itself puts at the start of a word becomes `userHome`.
 * Throws a `UserError` for what `checkCommand` finds, and for a value that would be read as an option.
 */
export function fillCommand(command: CommandLine, values: Values, userHome = '~'): string[] {
  const words = checkedWords(command);
  const endOfOptions = words.indexOf('--');
  return words.flatMap((word, index) => {
    if (/^~($|[/\\])/.test(word)) return userHome + render(word.slice(1), values);
    const name = loneName(word);
    const lone = name === undefined ? undefined : lookUp(values, name);
    const filled = Array.isArray(lone) ? lone.map(printValue) : [render(word, values)];
    const mayBeOption = word.startsWith('-') || (endOfOptions >= 0 && endOfOptions < index);
    if (!mayBeOption && filled.some((argument) => argument.startsWith('-'))) {
      throw new UserError(
        `{{${namesIn(word)[0]}}} makes an argument start with "-", which ${words[0]} could take for an option. Put -- before it, or join it to its option, as in --name={{value}}`,
      );
    }
    return filled;
  });
}
