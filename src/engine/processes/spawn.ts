/** Starting a program and hearing from it. The spawner's process runs this too, so it uses nothing of an engine. */
import { spawn, type ChildProcess, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import type { Socket } from 'node:net';
import { codeOf, messageOf } from '../../schema/errors.ts';
import { SECOND } from '../../schema/units.ts';
import { RunError } from '../run-error.ts';
import type { Environment } from './environment.ts';
import { interpreterFault } from './interpreter-line.ts';

export const IS_WINDOWS = process.platform === 'win32';
/** How long after a program's exit its output is still read, if something that it started holds the pipes. */
const LINGER = SECOND;

export interface Launch {
  /** The program and its arguments. No shell reads them. */
  argv: string[];
  cwd: string;
  env: Environment;
}

export interface Exit {
  /** Null if a signal ended it. */
  exitCode: number | null;
  signal: NodeJS.Signals | null;
}

export interface Started {
  pid: number;
  /** When the program itself is over. It never rejects. */
  exited: Promise<Exit>;
}

export interface Piped extends Started {
  /** Read both `stdout` and `stderr`, or the child stalls when a pipe fills. */
  process: ChildProcessWithoutNullStreams;
}

export type Stream = 'stdout' | 'stderr';
export type OnOutput = (stream: Stream, text: string) => void;

export interface Heard extends Started {
  /** After its last output. `leftRunning` if something that it started goes on in the background. */
  over: Promise<{ leftRunning: boolean }>;
}

function startFailure(error: unknown, { argv: [program], cwd, env }: Launch): RunError {
  const code = codeOf(error);
  const fail = (message: string): RunError => new RunError('not_started', message);
  if (code === 'ERR_INVALID_ARG_VALUE')
    return fail(`An argument or variable for ${program} holds a NUL character. Pass it through "stdin"`);
  if (code === 'E2BIG' || code === 'ENAMETOOLONG')
    return fail(`The arguments and variables are too long for ${program}. Pass long text through "stdin"`);
  if (code === 'ENOTDIR' || !statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    return fail(`There is no folder ${cwd} to run ${program} in`);
  if (code === 'ENOENT') {
    const where = /[/\\]/.test(program!) ? `from ${cwd}` : 'on the PATH';
    return fail(interpreterFault(program!, cwd, env.PATH) ?? `The program ${program} was not found ${where}`);
  }
  if (code === 'EACCES') return fail(`${program} is not executable, or may not be run in ${cwd}`);
  const passing = ['EAGAIN', 'EMFILE', 'ENFILE', 'ENOMEM'].includes(code ?? '');
  return new RunError('not_started', `${program} could not start: ${messageOf(error)}`, { passing });
}

/**
 * Starts a program in a process group of its own, with pipes. Throws a `RunError` that names the cause if
 * it can't. With `input: 'ignore'` it has no `stdin`.
 */
export async function spawnPiped(launch: Launch, input: 'pipe' | 'ignore' = 'pipe'): Promise<Piped> {
  const { argv, cwd, env } = launch;
  // cross-spawn finds .cmd files and quotes arguments for them.
  const start = IS_WINDOWS ? (await import('cross-spawn')).default : spawn;
  let child: ChildProcess;
  try {
    child = start(argv[0]!, argv.slice(1), {
      cwd,
      env,
      stdio: [input, 'pipe', 'pipe'],
      detached: !IS_WINDOWS,
      windowsHide: true,
    });
    if (child.pid === undefined) await once(child, 'spawn');
  } catch (error) {
    throw startFailure(error, launch);
  }
  // A program need not read its input.
  child.stdin?.on('error', () => undefined);
  const exited = new Promise<Exit>((resolve) => {
    child.on('exit', (exitCode, signal) => resolve({ exitCode, signal }));
    child.on('error', (error) => {
      // On Windows, this is how a missing program shows, in place of the exit.
      if (codeOf(error) !== 'ENOENT') return;
      child.stderr?.emit('data', startFailure(error, launch).message);
      resolve({ exitCode: 1, signal: null });
    });
  });
  return { pid: child.pid!, process: child as ChildProcessWithoutNullStreams, exited };
}

/** Starts a program, gives it its input and passes on what it prints. */
export async function spawnHeard(launch: Launch, stdin: string, onOutput: OnOutput): Promise<Piped & Heard> {
  const piped = await spawnPiped(launch, stdin ? 'pipe' : 'ignore');
  const child = piped.process;
  if (stdin) child.stdin.end(stdin);
  for (const stream of ['stdout', 'stderr'] as const)
    child[stream].setEncoding('utf8').on('data', (text: string) => onOutput(stream, text));
  let linger: NodeJS.Timeout | undefined;
  const over = new Promise<boolean>((resolve) => {
    child.on('close', () => resolve(false));
    // The immediate lets a busy process read what is in the pipes first.
    child.on('exit', () => (linger = setTimeout(() => setImmediate(resolve, true), LINGER)));
  }).then((leftRunning) => {
    clearTimeout(linger);
    // The pipes stay open and drained, so a background process is not ended by its next line of output.
    for (const pipe of [child.stdout, child.stderr] as Socket[]) {
      if (!pipe.destroyed) pipe.removeAllListeners('data').resume().unref();
    }
    return { leftRunning };
  });
  return { ...piped, over };
}
