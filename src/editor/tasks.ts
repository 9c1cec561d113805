import { realpath } from 'node:fs/promises';
import * as vscode from 'vscode';
import { UserError } from '../schema/errors.ts';
import { folderOfTask, workspaceFolders } from './folders.ts';

const MOST_LABELS_LISTED = 20;

/** As the editor's Run Task list shows it: `build` from tasks.json, or `npm: build` for a detected one. */
export function labelOf({ source, name, definition }: vscode.Task): string {
  const isDetected = source.toLowerCase() === definition.type.toLowerCase();
  return isDetected && !name.startsWith(`${source}: `) ? `${source}: ${name}` : name;
}

const isSame = (a: vscode.Task, b: vscode.Task): boolean =>
  labelOf(a) === labelOf(b) && folderOfTask(a) === folderOfTask(b);

/** The engine knows a folder by its real path, and the editor by the path that it was opened with. */
async function openedAs(folder: string): Promise<string> {
  for (const opened of workspaceFolders()) {
    if ((await realpath(opened).catch(() => opened)) === folder) return opened;
  }
  return folder;
}

async function findTask(label: string, folder: string | undefined): Promise<vscode.Task> {
  const opened = folder && (await openedAs(folder));
  const tasks = (await vscode.tasks.fetchTasks()).filter((task) => !opened || folderOfTask(task) === opened);
  const matches = tasks.filter((task) => labelOf(task) === label);
  const folders = new Set(matches.flatMap((task) => folderOfTask(task) ?? []));
  if (folders.size > 1) {
    throw new UserError(
      `Several folders have a task "${label}": ${[...folders].join(', ')}. Move the automation into the one that you mean`,
    );
  }
  if (matches[0]) return matches[0];
  const labels = [...new Set(tasks.map(labelOf))].slice(0, MOST_LABELS_LISTED);
  const known = labels.length > 0 ? `It has: ${labels.join(', ')}` : 'It has no tasks';
  throw new UserError(`There is no task "${label}" in ${folder ?? 'this window'}. ${known}`);
}

/** The exit code is undefined for a task that was terminated, or that has no process of its own. */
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

export async function runTask(
  { label, folder }: { label: string; folder?: string },
  token: vscode.CancellationToken,
): Promise<{ exitCode: number | null }> {
  const task = await findTask(label, folder);
  let ended: (exitCode: number | undefined) => void;
  const nextEnd = (): Promise<number | undefined> => new Promise((resolve) => (ended = resolve));
  const running = (): vscode.TaskExecution[] =>
    vscode.tasks.taskExecutions.filter((execution) => isSame(execution.task, task));
  const listeners = vscode.Disposable.from(
    onTaskEnded((other, exitCode) => isSame(other, task) && ended(exitCode)),
    token.onCancellationRequested(() => ended(undefined)),
  );
  try {
    // Starting a task that is running would put a question to the user.
    while (running().length > 0 && !token.isCancellationRequested) await nextEnd();
    if (token.isCancellationRequested) throw new vscode.CancellationError();
    const end = nextEnd();
    const execution = await vscode.tasks.executeTask(task);
    const exitCode = await end;
    if (token.isCancellationRequested) execution.terminate();
    return { exitCode: exitCode ?? null };
  } finally {
    listeners.dispose();
  }
}
