import { MB } from '../../schema/units.ts';
import { RunError } from '../run-error.ts';
import type { Services } from '../services.ts';
import { startChild, type ChildOptions } from './child.ts';
import { OutputTail } from './output-tail.ts';
import type { Exit, OnOutput } from './spawn.ts';
import { Spawner } from './spawner.ts';

export const STDOUT_LIMIT = 16 * MB;
/** For the last output of a tree that was ended, if something that escaped still holds its pipes. */
const LAST_WORDS = 50;

export interface ProcessOptions extends ChildOptions {
  stdin?: string;
  /** How many characters of standard output to keep. */
  limit?: number;
  onOutput?: OnOutput;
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
  const { stdin = '', signal, limit = STDOUT_LIMIT } = options;
  const { mask } = services.secrets;
  const kept = { stdout: '', stderr: new OutputTail(mask), output: new OutputTail(mask), cut: false };
  let listening = true;
  const onOutput: OnOutput = (stream, text) => {
    if (!listening) return;
    kept.output.add(text);
    if (stream === 'stderr') kept.stderr.add(text);
    else if (!kept.cut) kept.cut = (kept.stdout += text).length > limit;
    options.onOutput?.(stream, text);
  };
  const { exited, over, end } = await startChild(services, options, (launch) =>
    services.shared(Spawner).spawn(launch, stdin, onOutput, signal),
  );

  let abort!: () => void;
  const aborted = new Promise<never>((_, reject) => {
    abort = (): void => void end().then(() => setTimeout(reject, LAST_WORDS));
  });
  if (signal.aborted) abort();
  signal.addEventListener('abort', abort);
  try {
    const { leftRunning } = await Promise.race([over, aborted]);
    signal.throwIfAborted();
    const { cut, stderr, output } = kept;
    const stdout = kept.stdout.slice(0, limit);
    return { ...(await exited), stdout, cut, stderr: stderr.text, output: output.text, leftRunning };
  } catch (error) {
    await end();
    const reason: unknown = signal.reason ?? error;
    throw reason instanceof RunError
      ? new RunError(reason.reason, reason.message, { ...reason.details, output: kept.output.text })
      : reason;
  } finally {
    listening = false;
    signal.removeEventListener('abort', abort);
  }
}
