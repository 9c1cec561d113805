import { execFile, spawn, type ChildProcess, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { codeOf, messageOf } from '../../schema/errors.ts';
import { RunError } from '../run-error.ts';
import type { Services } from '../services.ts';
import { endTree } from './end-tree.ts';
import { ChildEnvironment, type Environment } from './environment.ts';
import { recordChild } from './leftovers.ts';
import { birthOf } from './table.ts';

const IS_WINDOWS = process.platform === 'win32';

export interface ChildOptions {
  /** The program and its arguments. No shell reads them. */
  argv: string[];
  cwd: string;
  /** Over the login shell's environment. */
  env?: Environment;
  /** The run that it works for, if it is one run's. */
  runId?: string;
  /** Ends the whole tree. */
  signal: AbortSignal;
}

export interface Exit {
  /** Null if a signal ended it. */
  exitCode: number | null;
  signal: NodeJS.Signals | null;
}

export interface Child {
  /** Read both `stdout` and `stderr`, or the child stalls when a pipe fills. */
  process: ChildProcessWithoutNullStreams;
  /** When the program itself is over. It never rejects. */
  exited: Promise<Exit>;
  /** Ends the program and all that it started, and resolves when they are gone: within 1.5 s. */
  end(): Promise<void>;
}

function startFailure(error: unknown, { argv: [program], cwd }: ChildOptions): RunError {
  const code = codeOf(error);
  const fail = (message: string): RunError => new RunError('not_started', message);
  if (code === 'ERR_INVALID_ARG_VALUE')
    return fail(`An argument or variable for ${program} holds a NUL character. Pass it through "stdin"`);
  if (code === 'E2BIG' || code === 'ENAMETOOLONG')
    return fail(`The arguments and variables are too long for ${program}. Pass long text through "stdin"`);
  if (code === 'ENOTDIR' || !statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    return fail(`There is no folder ${cwd} to run ${program} in`);
  if (code === 'ENOENT') {
    const where = /[/\\]/.test(program!) ? `from ${cwd}, or its #! line names a missing one` : 'on the PATH';
    return fail(`The program ${program} was not found ${where}`);
  }
  if (code === 'EACCES') return fail(`${program} is not executable, or may not be run in ${cwd}`);
  const passing = ['EAGAIN', 'EMFILE', 'ENFILE', 'ENOMEM'].includes(code ?? '');
  return new RunError('not_started', `${program} could not start: ${messageOf(error)}`, { passing });
}

/** Windows reads `Path` and `PATH` as one name, and takes whichever sorts first. */
function withVariables(base: Environment, own: Environment): Environment {
  if (!IS_WINDOWS) return { ...base, ...own };
  const pairs = [...Object.entries(base), ...Object.entries(own)];
  return Object.fromEntries(pairs.map(([name, value]) => [name.toUpperCase(), value]));
}

const isRunning = (child: ChildProcess): boolean => child.exitCode === null && child.signalCode === null;

async function endChild(child: ChildProcess, childId: string): Promise<void> {
  if (IS_WINDOWS) {
    if (!isRunning(child)) return;
    const args = ['/pid', String(child.pid), '/t', '/f'];
    return new Promise((resolve) => execFile('taskkill', args, { windowsHide: true }, () => resolve()));
  }
  await endTree(
    (info, all) =>
      info.childId === childId ||
      // Once the child is gone, a process with its pid is a stranger, and so is that one's group.
      (info.group === child.pid && (isRunning(child) || !all.some(({ pid }) => pid === child.pid))),
  );
}

/**
 * Starts a program in a process group of its own, with pipes. Throws a `RunError` that names the cause if
 * it can't. With `input: 'ignore'` it has no `stdin`.
 */
export async function startChild(
  services: Services,
  options: ChildOptions,
  input: 'pipe' | 'ignore' = 'pipe',
): Promise<Child> {
  const { argv, cwd, runId, signal } = options;
  const childId = randomUUID();
  const env = withVariables(await services.shared(ChildEnvironment).get(signal), {
    ...options.env,
    ...(runId && { UNPROMPTED_RUN_ID: runId }),
    UNPROMPTED_CHILD_ID: childId,
  });
  // cross-spawn finds .cmd files and quotes arguments for them.
  const start = IS_WINDOWS ? (await import('cross-spawn')).default : spawn;
  signal.throwIfAborted();
  let child: ChildProcess;
  try {
    const stdio = [input, 'pipe', 'pipe'] as const;
    child = start(argv[0]!, argv.slice(1), {
      cwd,
      env,
      stdio: [...stdio],
      detached: !IS_WINDOWS,
      windowsHide: true,
    });
    if (child.pid === undefined) await once(child, 'spawn');
  } catch (error) {
    throw startFailure(error, options);
  }

  const pid = child.pid!;
  const spawnedAt = Date.now();
  const forget = recordChild(services, childId, () => {
    const birth = birthOf(pid, spawnedAt);
    return birth && { pid, ...birth };
  });
  let ending: Promise<void> | undefined;
  const end = (): Promise<void> =>
    (ending ??= endChild(child, childId)
      .catch(services.report)
      .finally(() => child.kill('SIGKILL')));
  const abort = (): void => void end();
  signal.addEventListener('abort', abort);
  // A program need not read its input.
  child.stdin?.on('error', () => undefined);
  const exited = new Promise<Exit>((resolve) => {
    child.on('exit', (exitCode, endedBy) => resolve({ exitCode, signal: endedBy }));
    child.on('error', (error) => {
      // On Windows, this is how a missing program shows, in place of the exit.
      if (codeOf(error) !== 'ENOENT') return;
      child.stderr?.emit('data', startFailure(error, options).message);
      resolve({ exitCode: 1, signal: null });
    });
  });
  void exited
    .then(() => ending)
    .then(() => {
      signal.removeEventListener('abort', abort);
      forget();
    });
  return { process: child as ChildProcessWithoutNullStreams, exited, end };
}

/** Ends all that a run has started, also what its finished steps left in the background. */
export async function endProcessesOf(runId: string): Promise<void> {
  if (!IS_WINDOWS) await endTree((info) => info.runId === runId);
}
