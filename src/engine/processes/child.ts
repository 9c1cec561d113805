import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { RunError } from '../run-error.ts';
import type { Services } from '../services.ts';
import { endTree, send } from './end-tree.ts';
import { ChildEnvironment, type Environment } from './environment.ts';
import { recordChild } from './leftovers.ts';
import { IS_WINDOWS, type Launch, type Started } from './spawn.ts';
import { birthOf } from './table.ts';

export interface ChildOptions extends Omit<Launch, 'env'> {
  /** Over the login shell's environment. */
  env?: Environment;
  /** The run that it works for, if it is one run's. */
  runId?: string;
  /** Ends the whole tree. */
  signal: AbortSignal;
}

export type Child<Kind extends Started> = Kind & {
  /** Ends the program and all that it started, and resolves when they are gone: within 1.5 s. */
  end(): Promise<void>;
};

/** Windows reads `Path` and `PATH` as one name, and takes whichever sorts first. */
function withVariables(base: Environment, own: Environment): Environment {
  if (!IS_WINDOWS) return { ...base, ...own };
  const pairs = [...Object.entries(base), ...Object.entries(own)];
  return Object.fromEntries(pairs.map(([name, value]) => [name.toUpperCase(), value]));
}

async function endChild(pid: number, childId: string, isRunning: () => boolean): Promise<void> {
  if (IS_WINDOWS) {
    if (!isRunning()) return;
    const args = ['/pid', String(pid), '/t', '/f'];
    return new Promise((resolve) => execFile('taskkill', args, { windowsHide: true }, () => resolve()));
  }
  await endTree(
    (info, all) =>
      info.childId === childId ||
      // Once the child is gone, a process with its pid is a stranger, and so is that one's group.
      (info.group === pid && (isRunning() || !all.some((other) => other.pid === pid))),
  );
}

/** Has `start` start a program, marked and recorded so that this engine or the next can end all of it. */
export async function startChild<Kind extends Started>(
  services: Services,
  options: ChildOptions,
  start: (launch: Launch) => Promise<Kind>,
): Promise<Child<Kind>> {
  const { argv, cwd, runId, signal } = options;
  const childId = randomUUID();
  const env = withVariables(await services.shared(ChildEnvironment).get(signal), {
    ...options.env,
    ...(runId && { UNPROMPTED_RUN_ID: runId }),
    UNPROMPTED_CHILD_ID: childId,
  });
  signal.throwIfAborted();
  const started = await start({ argv, cwd, env }).catch(async (error: RunError) => {
    // A spawner that went away may have started it first.
    if (error.reason === 'interrupted') await endTree((info) => info.childId === childId);
    throw error;
  });

  const { pid, exited } = started;
  const spawnedAt = Date.now();
  const forget = recordChild(services, childId, () => {
    const birth = birthOf(pid, spawnedAt);
    return birth && { pid, ...birth };
  });
  let running = true;
  let ending: Promise<void> | undefined;
  const end = (): Promise<void> =>
    (ending ??= endChild(pid, childId, () => running)
      .catch(services.report)
      .finally(() => running && send(pid, 'SIGKILL')));
  const abort = (): void => void end();
  if (signal.aborted) abort();
  signal.addEventListener('abort', abort);
  void exited.then(async () => {
    running = false;
    await ending;
    signal.removeEventListener('abort', abort);
    forget();
  });
  return { ...started, end };
}

/** Ends all that a run has started, also what its finished steps left in the background. */
export async function endProcessesOf(runId: string): Promise<void> {
  if (!IS_WINDOWS) await endTree((info) => info.runId === runId);
}
