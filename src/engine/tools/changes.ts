/** Every change to a file goes through here, so that it can be shown and undone. */
import { randomUUID } from 'node:crypto';
import { appendFileSync, lstatSync, mkdirSync, renameSync } from 'node:fs';
import { copyFile, cp, open, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf } from '../../schema/errors.ts';
import type { FileChange } from '../../schema/run.ts';
import { formatSize, MB } from '../../schema/units.ts';
import type { ActionContext } from '../actions/action.ts';
import { PRIVATE_FILE } from '../disk.ts';
import { Refusal } from './refusal.ts';

/** A tenth of the disk that history gets by default. */
export const LARGEST_KEPT = 100 * MB;

/** In the run's folder, one to a line. */
export const FOLDERS_MADE = 'folders-made.txt';

export const exists = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

export async function moveWithoutReplacing(from: string, to: string): Promise<void> {
  // With no await between the look and the rename, no other run can come between them.
  if (exists(to)) throw new Refusal(`${to} exists already, and nothing is moved onto a file`);
  mkdirSync(dirname(to), { recursive: true });
  try {
    renameSync(from, to);
  } catch (error) {
    if (codeOf(error) !== 'EXDEV') throw error;
    await cp(from, to, {
      recursive: true,
      force: false,
      errorOnExist: true,
      preserveTimestamps: true,
      verbatimSymlinks: true,
    });
    await rm(from, { recursive: true });
  }
}

/** Before a file is put at `path`: notes the folders that this will make, so that Undo can take them away. */
export function noteNewFolders(path: string, { run }: ActionContext): void {
  for (let folder = dirname(path); !exists(folder) && folder !== dirname(folder); folder = dirname(folder))
    appendFileSync(join(run.folder(), FOLDERS_MADE), `${JSON.stringify(folder)}\n`, { mode: PRIVATE_FILE });
}

/** Copies a file into the run's folder, and gives the copy's name. Undefined if there is no such file. */
export async function keepCopy(path: string, { run }: ActionContext): Promise<string | undefined> {
  if (!exists(path)) return undefined;
  const stats = await stat(path);
  if (!stats.isFile()) throw new Error(`${path} is not a file`);
  if (stats.size > LARGEST_KEPT)
    throw new Refusal(
      `${path} is over ${formatSize(LARGEST_KEPT)}, too large to keep for Undo. It can still be moved`,
    );
  const name = `copy-${randomUUID().slice(0, 13)}`;
  await copyFile(path, join(run.folder(), name));
  // Windows syncs only a file that is open for writing, which a read-only one can't be.
  const copy = await open(join(run.folder(), name), 'r+').catch(() => undefined);
  await copy?.sync().finally(() => copy.close());
  return name;
}

export async function recordChange(change: FileChange, context: ActionContext): Promise<void> {
  context.log({ type: 'file', ...change });
  // It also syncs the transcript, so Undo knows of the change after a crash.
  await context.run.beginEffect();
}

/** For a file that had the copy `before`, and has been written or deleted since. */
export async function recordNewState(
  path: string,
  before: string | undefined,
  context: ActionContext,
): Promise<void> {
  const after = await keepCopy(path, context);
  if (!before && !after) return;
  await recordChange(
    { path, change: after ? (before ? 'changed' : 'added') : 'deleted', before, after },
    context,
  );
}

export async function changeFile(
  path: string,
  context: ActionContext,
  change: () => Promise<void>,
): Promise<void> {
  const before = await keepCopy(path, context);
  await context.run.beginEffect();
  await change();
  await recordNewState(path, before, context);
}
