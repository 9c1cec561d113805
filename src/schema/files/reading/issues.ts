/** zod's issues in plain words. */
import type * as z from 'zod';
import { isObject } from '../../json.ts';
import { suggestion } from '../../nearest.ts';
import type { Finding, Path } from '../../problem.ts';
import { listOf, quoted } from '../../words.ts';

type Issue = z.core.$ZodIssue;

const TYPE_WORDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'keys with values, such as { key: value }',
  record: 'keys with values, such as { key: value }',
};

/** Stands for zod's own message, so that one which a schema wrote can be told from it. */
export const UNWORDED = '?';

function found(input: unknown): string {
  if (Array.isArray(input)) return 'a list';
  return isObject(input) ? 'keys with values' : quoted(String(input));
}

function expected(issue: Issue): string[] {
  if (issue.code === 'invalid_union') return issue.errors.flat().flatMap(expected);
  if (issue.code === 'invalid_value') return issue.values.map(String);
  if (issue.code !== 'invalid_type') return [];
  return [
    issue.message === UNWORDED
      ? (TYPE_WORDS[issue.expected] ?? issue.expected)
      : issue.message.replace(/^expected /, ''),
  ];
}

/** Whether a union's option refused the kind of value, rather than something in it. */
function isMismatch(issue: Issue): boolean {
  if (issue.path.length > 0) return false;
  if (issue.code === 'invalid_union') return issue.errors.every((option) => option.some(isMismatch));
  return issue.code === 'invalid_type' || issue.code === 'invalid_value';
}

function wordsFor(issue: Issue): string {
  if (isMismatch({ ...issue, path: [] })) {
    const all = expected(issue);
    const choices = all.filter((option) => !Object.values(TYPE_WORDS).includes(option));
    const options = [...new Set([...choices, ...all])];
    const hint = typeof issue.input === 'string' ? suggestion(issue.input, choices) : '';
    return `must be ${listOf(options, 'or')}, not ${found(issue.input)}${hint}`;
  }
  if (issue.message !== UNWORDED) return issue.message;
  if (issue.code === 'too_small')
    return typeof issue.input === 'number' ? `must be ${issue.minimum} or more` : "can't be empty";
  return issue.code === 'too_big' ? `must be ${issue.maximum} or less` : 'is not valid';
}

function labelOf(path: Path): string {
  const key = path.findLast((step) => typeof step === 'string');
  if (key === undefined) return 'The file';
  return typeof path.at(-1) === 'number' ? `An item of "${key}"` : `"${key}"`;
}

export function findingsOf(issues: Issue[], base: Path = []): Finding[] {
  return issues.flatMap((issue) => {
    const path = [...base, ...(issue.path as Path)];
    const option = issue.code === 'invalid_union' && issue.errors.find((inner) => !inner.some(isMismatch));
    if (option) return findingsOf(option, path);
    if (issue.input === undefined && issue.code !== 'custom')
      return [{ message: `${labelOf(path.slice(0, -1))} needs "${path.at(-1)}"`, path }];
    const words = wordsFor(issue);
    const readsOn = /^(?:must|can't|needs|has|is|takes|only|does)\b/.test(words);
    return [{ message: `${labelOf(path)}${readsOn ? '' : ':'} ${words}`, path }];
  });
}
