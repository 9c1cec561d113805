import type { Socket } from 'node:net';
import { MB, SECOND } from '../../schema/units.ts';
import { RunError } from '../run-error.ts';
import type { Services } from '../services.ts';
import { startChild, type ChildOptions, type Exit } from './child.ts';
import { OutputTail } from './output-tail.ts';

export const STDOUT_LIMIT = 16 * MB;
/** How long after a program's exit its output is still read, if something that it started holds the pipes. */
const LINGER = SECOND;

export interface ProcessOptions extends ChildOptions {
  stdin?: string;
  /** How many characters of standard output to keep. */
  limit?: number;
  onOutput?(stream: 'stdout' | 'stderr', text: string): void;
}

export interface Finished extends Exit {
  stdout: string;
  /** It printed more than the limit, and `stdout` is only the start. */
  cut: boolean;
  /** The end of standard error, and of both streams together. Secrets are masked. */
  stderr: string;
  output: string;
  /** Something that it started goes on in the background. */
  leftRunning: boolean;
}

/**
 * Runs a program to its end, whatever its exit status. Once `signal` aborts, the whole tree is ended and
 * then its reason is thrown, with what was printed.
 */
export async function runProcess(services: Services, options: ProcessOptions): Promise<Finished> {
  const { stdin, signal, limit = STDOUT_LIMIT } = options;
  const { process: child, exited, end } = await startChild(services, options, stdin ? 'pipe' : 'ignore');
  if (stdin) child.stdin.end(stdin);
  const { mask } = services.secrets;
  const kept = { stdout: '', stderr: new OutputTail(mask), output: new OutputTail(mask), cut: false };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text: string) => {
      kept.output.add(text);
      if (stream === 'stderr') kept.stderr.add(text);
      else if (!kept.cut) kept.cut = (kept.stdout += text).length > limit;
      options.onOutput?.(stream, text);
    });
  }

  let linger: NodeJS.Timeout | undefined;
  let abort!: () => void;
  const leftRunning = await new Promise<boolean>((resolve) => {
    abort = (): void => void end().then(() => setImmediate(resolve, false));
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    child.on('close', () => resolve(false));
    // The immediate lets a busy engine read what is in the pipes first.
    child.on('exit', () => (linger = setTimeout(() => setImmediate(resolve, true), LINGER)));
  });
  clearTimeout(linger);
  signal.removeEventListener('abort', abort);
  // The pipes stay open and drained, so a background process is not ended by its next line of output.
  for (const pipe of [child.stdout, child.stderr] as Socket[]) {
    if (!pipe.destroyed) pipe.removeAllListeners('data').resume().unref();
  }

  const output = kept.output.text;
  if (signal.aborted) {
    await end();
    const reason: unknown = signal.reason;
    throw reason instanceof RunError
      ? new RunError(reason.reason, reason.message, { ...reason.details, output })
      : reason;
  }
  const stdout = kept.stdout.slice(0, limit);
  return { ...(await exited), stdout, cut: kept.cut, stderr: kept.stderr.text, output, leftRunning };
}
