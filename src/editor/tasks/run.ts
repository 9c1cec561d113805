import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { SECOND } from '../../schema/units.ts';
import { findTask, keyOf, withDependencies } from './find.ts';

/** How long after Stop a task that was about to start is still looked out for. */
const STARTING = 3 * SECOND;

/** The exit code is undefined for a task that was terminated, or whose dependency failed. */
export function onTaskEnded(
  listener: (task: vscode.Task, exitCode: number | undefined) => void,
): vscode.Disposable {
  const exitCodes = new WeakMap<vscode.TaskExecution, number | undefined>();
  return vscode.Disposable.from(
    vscode.tasks.onDidEndTaskProcess(({ execution, exitCode }) => exitCodes.set(execution, exitCode)),
    vscode.tasks.onDidEndTask(({ execution }) => {
      listener(execution.task, exitCodes.get(execution));
      exitCodes.delete(execution);
    }),
  );
}

const executionsOf = (keys: Set<string>): vscode.TaskExecution[] =>
  vscode.tasks.taskExecutions.filter(({ task }) => keys.has(keyOf(task)));

/** Resolves when `isLast` says so of a task that has ended, or on cancellation. */
function untilEnded(
  isLast: (key: string, exitCode: number | undefined) => boolean,
  token: vscode.CancellationToken,
): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      listeners.dispose();
      resolve();
    };
    const listeners = vscode.Disposable.from(
      onTaskEnded((task, exitCode) => isLast(keyOf(task), exitCode) && finish()),
      token.onCancellationRequested(finish),
    );
  });
}

/** `parts` are the task and its dependencies. */
async function execute(
  task: vscode.Task,
  parts: vscode.Task[],
  token: vscode.CancellationToken,
): Promise<number | null> {
  // A task that only groups others has no execution, and the editor reports its end only if it fails.
  const commands = parts.filter((part) => part.execution);
  const awaited = new Set(commands.filter((part) => part === task || !part.isBackground).map(keyOf));
  // Starting a task that is running would put a question to the user.
  if (executionsOf(awaited).length > 0) await untilEnded(() => executionsOf(awaited).length === 0, token);
  if (token.isCancellationRequested) return null;

  const all = new Set(commands.map(keyOf));
  const others = new Set(executionsOf(all));
  let result: number | null = 0;
  const isLast = (key: string, exitCode: number | undefined): boolean => {
    if ((awaited.delete(key) || key === keyOf(task)) && result === 0) result = exitCode ?? null;
    return key === keyOf(task) || (!task.execution && result === 0 && awaited.size === 0);
  };
  await Promise.all([awaited.size > 0 && untilEnded(isLast, token), vscode.tasks.executeTask(task)]);
  if (token.isCancellationRequested) await terminate(all, others);
  return result;
}

/** Ending a task leaves its dependencies running, and the editor can't end one that has yet to start. */
async function terminate(keys: Set<string>, spared: Set<vscode.TaskExecution>): Promise<void> {
  const end = (execution: vscode.TaskExecution): void => {
    if (keys.has(keyOf(execution.task)) && !spared.has(execution)) execution.terminate();
  };
  vscode.tasks.taskExecutions.forEach(end);
  const late = vscode.tasks.onDidStartTaskProcess(({ execution }) => end(execution));
  await sleep(STARTING);
  late.dispose();
}

/** The last run of each task. The editor shows a task as running only some time after it is started. */
const turns = new Map<string, Promise<unknown>>();

export async function runTask(
  { label, folder }: { label: string; folder?: string },
  token: vscode.CancellationToken,
): Promise<{ exitCode: number | null }> {
  const all = await vscode.tasks.fetchTasks();
  const task = await findTask(all, label, folder);
  const parts = withDependencies(all, task);
  const exitCode = Promise.resolve(turns.get(keyOf(task))).then(() => execute(task, parts, token));
  turns.set(
    keyOf(task),
    exitCode.catch(() => undefined),
  );
  return { exitCode: await exitCode };
}
