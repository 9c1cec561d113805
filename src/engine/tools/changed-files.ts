/** What a finished run did to files, and undoing it. */
import { copyFile, lstat, mkdir, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { createTwoFilesPatch } from 'diff';
import { messageOf, UserError } from '../../schema/errors.ts';
import { parseJson } from '../../schema/parse-json.ts';
import type { ChangedFile, ModelsApi } from '../../schema/rpc/models.ts';
import { isOver, type FileChange, type Run } from '../../schema/run.ts';
import { MB, SECOND } from '../../schema/units.ts';
import { worktreesFolderOf } from '../agents/checkouts.ts';
import { isInside } from '../definitions/covered-files.ts';
import { readIfPresent, writeDurably } from '../disk.ts';
import type { Services } from '../services.ts';
import { exists, FOLDERS_MADE, LARGEST_KEPT, moveWithoutReplacing } from './changes.ts';
import { readBytes } from './content.ts';
import { walk } from './walk.ts';

const LARGEST_DIFFED = 2 * MB;
const DIFF_DEADLINE = SECOND;
const UNDONE = 'undone.json';

/** Several changes to one file count as one, unless a move comes between them. */
function netChanges(changes: FileChange[]): FileChange[] {
  const net = new Set<FileChange>();
  const open = new Map<string, FileChange>();
  for (const { path, change, from, before, after } of changes) {
    const earlier = open.get(path);
    if (change === 'moved') {
      net.add({ path, change, from });
      open.clear();
    } else if (earlier) {
      Object.assign(earlier, { after, change: after ? (earlier.before ? 'changed' : 'added') : 'deleted' });
    } else {
      open.set(path, { path, change, before, after });
      net.add(open.get(path)!);
    }
  }
  return [...net].filter(({ from, before, after }) => from ?? before ?? after);
}

/** The files that undoing this change touches. For a folder that was moved, all that it holds, in both places. */
async function pathsOf({ path, from }: FileChange): Promise<string[]> {
  const routes = [''];
  if (from && exists(path) && (await lstat(path)).isDirectory())
    for await (const { route } of walk(path, () => true)) routes.push(route);
  return (from ? [path, from] : [path]).flatMap((top) => routes.map((route) => join(top, route)));
}

export class ChangedFiles {
  private readonly run: Run;
  private readonly folder: string;
  private readonly changes: FileChange[];
  /** Places in `changes`. */
  private readonly undone: Set<number>;

  constructor(
    private readonly services: Services,
    runId: string,
  ) {
    const { runs, queue } = services;
    const run = runs.get(runId);
    if (!run) throw new UserError(`There is no run "${runId}"`, 'usage');
    const pending = isOver(run) ? [] : (queue.attemptOf(runId)?.transcript.pending() ?? []);
    this.run = run;
    this.folder = runs.parts.pathOf(runId);
    this.changes = netChanges(
      [...runs.parts.entries(run), ...pending].filter((entry) => entry.type === 'file'),
    );
    this.undone = new Set(
      JSON.parse(readIfPresent(join(this.folder, UNDONE))?.toString() ?? '[]') as number[],
    );
  }

  async list(): Promise<ChangedFile[]> {
    const listed: ChangedFile[] = [];
    for (const [place, change] of this.changes.entries())
      listed.push({ ...change, diff: await this.diffOf(change), undone: this.undone.has(place) });
    return listed;
  }

  async undo(): ReturnType<ModelsApi['undo']> {
    if (!isOver(this.run)) throw new UserError('That run is not over yet. Stop it first');
    const restored = new Set<string>();
    const kept: { path: string; why: string }[] = [];
    for (const [place, change] of [...this.changes.entries()].toReversed()) {
      if (this.undone.has(place)) continue;
      try {
        const paths = await pathsOf(change);
        await this.revert(change);
        this.services.events.emit('filesRestored', paths);
        restored.add(change.from ?? change.path);
        writeDurably(join(this.folder, UNDONE), JSON.stringify([...this.undone.add(place)]));
      } catch (error) {
        kept.push({ path: change.path, why: messageOf(error) });
      }
    }
    await this.removeEmptyFolders();
    return { restored: [...restored].toReversed(), kept };
  }

  private async revert({ path, from, before, after }: FileChange): Promise<void> {
    if (isInside(worktreesFolderOf(this.services.home), from ?? path))
      throw new Error("It was changed in a worktree, not in your checkout. Delete the run's branch instead");
    const present = exists(path);
    if (!present && (from ?? (before && after))) throw new Error('It has been moved or deleted since');
    if (from) return moveWithoutReplacing(path, from);
    if (present && !(after && (await this.isAsLeft(path, after))))
      throw new Error('It has changed again since');
    if (!before) return rm(path, { force: true });
    await mkdir(dirname(path), { recursive: true });
    return copyFile(join(this.folder, before), path);
  }

  private async removeEmptyFolders(): Promise<void> {
    const lines = readIfPresent(join(this.folder, FOLDERS_MADE))?.toString().split('\n') ?? [];
    for (const line of lines.toSorted((a, b) => b.length - a.length)) {
      const folder = parseJson(line);
      if (typeof folder === 'string') await rmdir(folder).catch(() => undefined);
    }
  }

  private async isAsLeft(path: string, copy: string): Promise<boolean> {
    const left = await readBytes(join(this.folder, copy), LARGEST_KEPT);
    const stats = await lstat(path);
    return stats.isFile() && stats.size === left.length && left.equals(await readBytes(path, LARGEST_KEPT));
  }

  private async diffOf({ path, from, before, after }: FileChange): Promise<string | null> {
    if (from) return null;
    const [old, now] = await Promise.all([this.textOf(before), this.textOf(after)]);
    if (old === undefined || now === undefined) return null;
    const patch = createTwoFilesPatch(path, path, old, now, undefined, undefined, { timeout: DIFF_DEADLINE });
    return patch === undefined ? null : this.services.secrets.mask.text(patch.slice(patch.indexOf('--- ')));
  }

  private async textOf(copy: string | undefined): Promise<string | undefined> {
    if (!copy) return '';
    const bytes = await readBytes(join(this.folder, copy), LARGEST_DIFFED).catch(() => undefined);
    return bytes?.includes(0) ? undefined : bytes?.toString();
  }
}
