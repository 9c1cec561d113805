/** What is on the disk now. What can't be seen is said to be unknown, never absent. */
import { existsSync, lstatSync, opendirSync, readdirSync, statSync, type Dirent, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { codeOf, messageOf } from '../../../schema/errors.ts';
import { DOWNLOAD_ENDINGS, type Coverage } from './coverage.ts';

export const MOST_FILES = 500_000;
/** Reading without promises is five times as fast, so a scan works in slices of this many milliseconds. */
const SLICE = 8;

/** Stands for the fingerprint of a file that can't be read, or is still being downloaded. */
export const UNKNOWN = '?';

export interface Scan {
  files: Map<string, string>;
  /** The files that changed after the scan's `since`. */
  fresh: Set<string>;
  /** Folders that could not be listed. */
  unreadable: string[];
  /** Folders on another device than their parent. */
  mounts: string[];
}

const isGone = (error: unknown): boolean => codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';

function statFile(file: string): Stats | typeof UNKNOWN | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) return undefined;
    // A browser holds the final name with an empty file while it downloads beside it.
    return stats.size === 0 && DOWNLOAD_ENDINGS.some((ending) => existsSync(`${file}.${ending}`))
      ? UNKNOWN
      : stats;
  } catch (error) {
    return isGone(error) ? undefined : UNKNOWN;
  }
}

const fingerprintFrom = (stats: Stats | typeof UNKNOWN): string =>
  stats === UNKNOWN ? stats : `${stats.size} ${stats.mtimeMs}`;

/** Undefined if there is no such file. */
export function fingerprintOf(file: string): string | undefined {
  const stats = statFile(file);
  return stats && fingerprintFrom(stats);
}

/** Undefined for anything else, a link to a folder included. */
export function statFolder(path: string): Stats | undefined {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats?.isDirectory() ? stats : undefined;
  } catch {
    return undefined;
  }
}

const isMountPoint = (folder: string): boolean => statSync(folder).dev !== statSync(dirname(folder)).dev;

function isEmpty(folder: string): boolean {
  const listing = opendirSync(folder);
  try {
    return listing.readSync() === null;
  } finally {
    listing.closeSync();
  }
}

/** Why a folder's files can't be seen, as the end of a sentence. */
export function faultOf(folder: string, wasMounted: boolean): string | undefined {
  try {
    return isEmpty(folder) && wasMounted && !isMountPoint(folder) ? 'is not mounted' : undefined;
  } catch (error) {
    if (isGone(error)) return codeOf(error) === 'ENOENT' ? 'is missing' : 'is not a folder';
    return `can't be read (${codeOf(error) ?? messageOf(error)})`;
  }
}

/** Looks at all that is in `starts`, of which none may be inside another. */
export async function scan(
  root: string,
  coverage: Coverage,
  since: number,
  signal: AbortSignal,
  starts = [''],
): Promise<Scan> {
  const found: Scan = { files: new Map(), fresh: new Set(), unreadable: [], mounts: [] };
  const folders = [...starts];
  let sliceEnds = performance.now() + SLICE;

  function list(folder: string): Dirent[] {
    try {
      if (lstatSync(join(root, folder)).isSymbolicLink()) return [];
      if (isMountPoint(join(root, folder))) found.mounts.push(folder);
      return readdirSync(join(root, folder), { withFileTypes: true });
    } catch (error) {
      if (!isGone(error) || folder === '') found.unreadable.push(folder);
      return [];
    }
  }

  for (let folder = folders.pop(); folder !== undefined; folder = folders.pop()) {
    for (const entry of list(folder)) {
      const path = folder === '' ? entry.name : `${folder}/${entry.name}`;
      if (entry.isDirectory() && coverage.entersFolder(path)) folders.push(path);
      const stats = !entry.isDirectory() && coverage.takesFile(path) && statFile(`${root}/${path}`);
      if (stats) found.files.set(path, fingerprintFrom(stats));
      if (stats && stats !== UNKNOWN && stats.ctimeMs > since) found.fresh.add(path);
      if (performance.now() < sliceEnds) continue;
      if (found.files.size > MOST_FILES)
        throw new Error(`it holds over ${MOST_FILES} files; narrow it with include or exclude`);
      await nextTurn(undefined, { signal });
      sliceEnds = performance.now() + SLICE;
    }
  }
  return found;
}
