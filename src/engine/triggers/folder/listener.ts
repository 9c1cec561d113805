import { statSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { FSWatcher } from 'chokidar';
import { codeOf, messageOf } from '../../../schema/errors.ts';
import type { Coverage } from './coverage.ts';
import { statFolder } from './look.ts';

/** Differs once a folder is replaced or mounted again, when the system's watch on it is dead. */
export function identityOf(folder: string): string {
  const { dev, ino } = statSync(folder);
  return `${dev} ${ino}`;
}

/** A folder that is deleted and made again often gets its old inode. */
function birthOf(folder: string): string | undefined {
  const stats = statFolder(folder);
  return stats && `${stats.ino} ${stats.birthtimeMs}`;
}

/** chokidar stats every file that it lists, even an ignored one. This one lists only folders. */
class FolderTree extends FSWatcher {
  override createScanStream(
    ...[root, options]: Parameters<FSWatcher['createScanStream']>
  ): ReturnType<FSWatcher['createScanStream']> {
    return super.createScanStream(root, {
      ...options,
      alwaysStat: false,
      fileFilter: () => false,
      directoryFilter: (entry) => {
        entry.stats = statFolder(entry.fullPath);
        return entry.stats !== undefined && !this.isIgnored(entry.fullPath, entry.stats);
      },
    });
  }
}

export interface Hearer {
  fileTouched(path: string): void;
  /** It came, went or was replaced, so anything in it may have changed unheard. */
  folderTouched(path: string): void;
}

/**
 * The system's word on what was touched. It is only a hint: fingerprints decide what changed. So chokidar
 * follows the folders alone, and files are heard of through its raw events. Were it to track files, it
 * would hold a second copy of the tree, and list a whole folder again for each short-lived file in it.
 */
export class Listener {
  /** Why some changes may go unheard. */
  fault: string | undefined;
  readonly ready: Promise<void>;
  private readonly watcher: FSWatcher;
  private readonly prefix: string;
  /** Each followed folder's birth, as of when it was first met. */
  private readonly folders = new Map<string, string | undefined>();
  private readonly maybeReplaced = new Set<string>();
  private orphaned = false;
  private markReady!: () => void;

  constructor(
    root: string,
    private readonly coverage: Coverage,
    private readonly hearer: Hearer,
  ) {
    this.prefix = root.replaceAll(sep, '/').replace(/\/?$/, '/');
    this.folders.set('', birthOf(root));
    this.ready = new Promise((resolve) => (this.markReady = resolve));
    this.watcher = new FolderTree({
      depth: coverage.shape.recursive ? undefined : 0,
      ignored: (path) => !this.follows(path),
      ignoreInitial: true,
      ignorePermissionErrors: true,
      followSymlinks: false,
      atomic: false,
    });
    if (this.watcher.options.backend === 'polling') this.fault = 'CHOKIDAR_USEPOLLING is set';
    this.watcher
      .once('ready', this.markReady)
      .on('raw', (event, name, details) => this.hear(event, name, details as { watchedPath?: string }))
      .on('all', (event, absolute) => {
        const path = this.inside(absolute);
        if (path === undefined) return;
        if (event === 'unlinkDir' && path === '') this.orphaned = true;
        else if (event === 'unlinkDir') this.folders.delete(path);
        hearer.folderTouched(path);
      })
      .on('error', (error) => {
        const atLimit = codeOf(error) === 'ENOSPC' || codeOf(error) === 'EMFILE';
        this.fault = atLimit ? "the system's limit on watches is reached" : messageOf(error);
        this.markReady();
      })
      .add(root);
  }

  /** Whether a new listener is needed: chokidar can go deaf to a folder that is replaced at once. */
  isStale(): boolean {
    const replaced = [...this.maybeReplaced].some((path) => {
      const birth = birthOf(this.prefix + path);
      return birth !== undefined && this.folders.has(path) && birth !== this.folders.get(path);
    });
    this.maybeReplaced.clear();
    return replaced || this.orphaned;
  }

  close(): Promise<void> {
    this.markReady();
    return this.watcher.close();
  }

  /** Undefined for the folders above, which chokidar watches for the root's sake. */
  private inside(absolute: string): string | undefined {
    const path = `${absolute.replaceAll(sep, '/')}/`;
    return path.startsWith(this.prefix) ? path.slice(this.prefix.length, -1) : undefined;
  }

  private follows(absolute: string): boolean {
    const path = this.inside(absolute);
    if (path === undefined || this.folders.has(path)) return true;
    const birth = this.coverage.entersFolder(path) && birthOf(absolute);
    if (birth) this.folders.set(path, birth);
    return Boolean(birth);
  }

  private doubt(folder: string): void {
    this.maybeReplaced.add(folder);
    this.hearer.folderTouched(folder);
  }

  private hear(event: string, name: string | null, { watchedPath }: { watchedPath?: string }): void {
    const folder = watchedPath && this.inside(watchedPath);
    if (watchedPath === undefined || folder === undefined) return;
    // No name means that events were dropped. Linux gives a folder's own name when it is removed.
    if (!name || (event === 'rename' && name === basename(watchedPath))) this.doubt(folder);
    const path = name && this.inside(join(watchedPath, name));
    if (!path) return;
    if (event === 'rename' && this.folders.has(path)) this.doubt(path);
    else if (this.coverage.takesFile(path)) this.hearer.fileTouched(path);
  }
}
