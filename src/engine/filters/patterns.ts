/** Regular expressions and globs, each of which gets a bounded time. */
import { homedir } from 'node:os';
import { createContext, Script, type Context } from 'node:vm';
import { codeOf } from '../../schema/errors.ts';
import { formatDuration } from '../../schema/units.ts';
import { compileGlobs, splitGlobs } from './glob.ts';

const DEADLINE = 100;
/** Matching that can't take more steps than this ends long before the deadline, so it needs no watchdog. */
const SAFE_STEPS = 2e6;
const MOST_REMEMBERED = 500;
const PATHS_AT_ONCE = 1000;

let watchdog: { script: Script; context: Context } | undefined;

/** Only `vm` can break off a match that has begun. */
function withinDeadline<Result>(work: () => Result): Result {
  const { script, context } = (watchdog ??= { script: new Script('work()'), context: createContext() });
  context.work = work;
  try {
    return script.runInContext(context, { timeout: DEADLINE }) as Result;
  } catch (error) {
    if (codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Error(`the pattern took longer than ${formatDuration(DEADLINE)}`, { cause: error });
  } finally {
    context.work = undefined;
  }
}

function remembering<Made>(make: (source: string) => Made): (source: string) => Made {
  const made = new Map<string, Made>();
  return (source) => {
    if (made.size > MOST_REMEMBERED) made.clear();
    if (!made.has(source)) made.set(source, make(source));
    return made.get(source)!;
  };
}

const countOf = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

function compile(source: string): RegExp {
  try {
    return new RegExp(source, 'iu');
  } catch {
    // Unicode mode refuses needless escapes, such as \-, which people write all the time.
    return new RegExp(source, 'i');
  }
}

const regexOf = remembering((source) => {
  // A repeated group or a back-reference can take time that no power of the length bounds.
  const unbounded = /\)[*+{]|\\[1-9k]/.test(source);
  const loops = countOf(source, /[*+{]/g);
  const choices = 2 ** countOf(source, /[?|]/g);
  const longestSafe = unbounded ? -1 : (SAFE_STEPS / choices / source.length) ** (1 / (loops + 1)) - 1;
  return { regex: compile(source), longestSafe };
});

export function matchesPattern(source: string, texts: string[]): boolean {
  const { regex, longestSafe } = regexOf(source);
  const test = (): boolean => texts.some((text) => regex.test(text));
  const length = texts.reduce((sum, text) => sum + text.length + 1, 0);
  return length <= longestSafe ? test() : withinDeadline(test);
}

export const escapePattern = (text: string): string => text.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&');

const globOf = remembering((glob) => compileGlobs([glob]));
const withSlashes = (path: string): string =>
  (process.platform === 'win32' ? path.replaceAll('\\', '/') : path).normalize();
const isAbsolute = (path: string): boolean => /^([a-z]:)?\//i.test(path);

/** A glob with no slash is for the name alone. Another relative one starts at `root`, or else anywhere. */
function fitsGlob(glob: string, path: string, root: string | undefined): boolean {
  if (glob.startsWith('~/')) return globOf(escapePattern(withSlashes(homedir())) + glob.slice(1))(path);
  if (!glob.includes('/')) return globOf(glob)(path.slice(path.lastIndexOf('/') + 1));
  if (!isAbsolute(path) || isAbsolute(glob)) return globOf(glob)(path);
  if (root && path.startsWith(`${root}/`)) return globOf(glob)(path.slice(root.length + 1));
  return globOf(`**/${glob.replace(/^\.\//, '')}`)(path);
}

/** For each path, whether it fits one of the globs and none of those that start with `!`. */
export function matchGlobs(globs: string[], paths: string[], folder: string | undefined): boolean[] {
  const root = folder && withSlashes(folder);
  const { wanted, unwanted } = splitGlobs(globs);
  const test = (): boolean[] =>
    paths.map(withSlashes).map((path) => {
      const fits = (glob: string): boolean => fitsGlob(glob, path, root);
      return (wanted.length === 0 || wanted.some(fits)) && !unwanted.some(fits);
    });
  const length = paths.reduce((sum, path) => sum + path.length, 0);
  const isQuick = globs.every((glob) => !glob.includes('(') && length ** countOf(glob, /\*+/g) < SAFE_STEPS);
  if (isQuick) return test();
  // The deadline is for one stubborn path, so a long list is not made to share it.
  if (paths.length <= PATHS_AT_ONCE) return withinDeadline(test);
  return Array.from({ length: Math.ceil(paths.length / PATHS_AT_ONCE) }, (_, part) =>
    matchGlobs(globs, paths.slice(part * PATHS_AT_ONCE, (part + 1) * PATHS_AT_ONCE), folder),
  ).flat();
}
