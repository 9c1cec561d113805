import { statSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { watch, type FSWatcher } from 'chokidar';
import { codeOf, messageOf } from '../../../schema/errors.ts';
import type { Coverage } from './coverage.ts';

/** Differs once a folder is replaced or mounted again, when the system's watch on it is dead. */
export function identityOf(folder: string): string {
  const { dev, ino } = statSync(folder);
  return `${dev} ${ino}`;
}

/** The system's word on which files were touched. It is only a hint: fingerprints decide what changed. */
export class Listener {
  /** Why some changes may go unheard. */
  fault: string | undefined;
  /** The folder itself was removed. */
  orphaned = false;
  readonly ready: Promise<void>;
  private readonly watcher: FSWatcher;
  private markReady!: () => void;

  constructor(root: string, coverage: Coverage, onTouched: (path: string) => void) {
    const inside = (path: string): string => relative(root, path).replaceAll(sep, '/');
    const prefix = root.replaceAll(sep, '/').replace(/\/?$/, '/');
    this.ready = new Promise((resolve) => (this.markReady = resolve));
    this.watcher = watch(root, {
      depth: coverage.shape.recursive ? undefined : 0,
      ignored: (path) =>
        path.length > prefix.length && coverage.rulesOut(path.slice(prefix.length).replaceAll(sep, '/')),
      ignoreInitial: true,
      ignorePermissionErrors: true,
      followSymlinks: false,
      atomic: false,
    });
    this.watcher
      .once('ready', this.markReady)
      .on('all', (event, path) => {
        if (event === 'unlinkDir') this.orphaned ||= inside(path) === '';
        else if (event !== 'addDir' && coverage.takesFile(inside(path))) onTouched(inside(path));
      })
      .on('error', (error) => {
        const atLimit = codeOf(error) === 'ENOSPC' || codeOf(error) === 'EMFILE';
        this.fault = atLimit ? "the system's limit on watches is reached" : messageOf(error);
        this.markReady();
      });
  }

  close(): Promise<void> {
    this.markReady();
    return this.watcher.close();
  }
}
