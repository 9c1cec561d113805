import { realpath } from 'node:fs/promises';
import * as vscode from 'vscode';
import { UserError } from '../../schema/errors.ts';
import { folderOfTask, workspaceFolders } from '../folders.ts';

const MOST_LABELS_LISTED = 20;

/** A label, or some fields of a detected task's definition. */
type Reference = string | Record<string, unknown>;

/** As the editor's Run Task list shows it: `build` from tasks.json, or `npm: build` for a detected one. */
export function labelOf({ source, name, definition }: vscode.Task): string {
  const isDetected = source.toLowerCase() === definition.type.toLowerCase();
  return isDetected && !name.startsWith(`${source}: `) ? `${source}: ${name}` : name;
}

/** A detected task that tasks.json adjusts comes without its source, though the editor still shows it. */
const isLabelled = (task: vscode.Task, label: string): boolean =>
  labelOf(task) === label || `${task.definition.type}: ${task.name}` === label;

export const keyOf = (task: vscode.Task): string => JSON.stringify([folderOfTask(task), labelOf(task)]);

/** The engine knows a folder by its real path, and the editor by the path that it was opened with. */
async function openedAs(folder: string): Promise<string> {
  for (const opened of workspaceFolders()) {
    if ((await realpath(opened).catch(() => opened)) === folder) return opened;
  }
  return folder;
}

export async function findTask(
  all: vscode.Task[],
  label: string,
  folder: string | undefined,
): Promise<vscode.Task> {
  const opened = folder && (await openedAs(folder));
  const tasks = all.filter((task) => !opened || folderOfTask(task) === opened);
  const matches = tasks.filter((task) => isLabelled(task, label));
  const folders = new Set(matches.flatMap((task) => folderOfTask(task) ?? []));
  if (folders.size > 1) {
    throw new UserError(
      `Several folders have a task "${label}". Set cwd to one of ${[...folders].join(', ')}`,
    );
  }
  if (matches[0]) return matches[0];
  const labels = [...new Set(tasks.map(labelOf))].slice(0, MOST_LABELS_LISTED);
  const known = labels.length > 0 ? `It has: ${labels.join(', ')}` : 'It has no tasks';
  throw new UserError(`There is no task "${label}" in ${folder ?? 'this window'}. ${known}`);
}

/** The task API leaves `dependsOn` out, so it is read from the configuration. */
function referencesOf(task: vscode.Task): Reference[] {
  const scope = typeof task.scope === 'object' ? task.scope : undefined;
  const written = vscode.workspace
    .getConfiguration('tasks', scope)
    .inspect<{ label?: string; dependsOn?: Reference | Reference[] }[]>('tasks');
  const entries = [written?.workspaceFolderValue, written?.workspaceValue, written?.globalValue].flat();
  return [entries.find((entry) => entry?.label === task.name)?.dependsOn ?? []].flat();
}

function refersTo(reference: Reference, task: vscode.Task): boolean {
  if (typeof reference === 'string') return isLabelled(task, reference);
  return Object.entries(reference).every(([field, value]) => task.definition[field] === value);
}

/** The task, and all that it depends on at any depth. */
export function withDependencies(all: vscode.Task[], task: vscode.Task): vscode.Task[] {
  const found = new Set([task]);
  for (const dependent of found) {
    for (const reference of referencesOf(dependent)) {
      const matches = all.filter((other) => refersTo(reference, other));
      const match = matches.find((other) => folderOfTask(other) === folderOfTask(dependent)) ?? matches[0];
      if (match) found.add(match);
      // The editor would pass over it, and the run would seem to have done all its work.
      else if (typeof reference === 'string') {
        throw new UserError(
          `The task "${labelOf(dependent)}" depends on "${reference}", which does not exist`,
        );
      }
    }
  }
  return [...found];
}
