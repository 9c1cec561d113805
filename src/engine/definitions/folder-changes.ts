import { statSync, watch, type FSWatcher } from 'node:fs';
import { dirname } from 'node:path';
import { SECOND } from '../../schema/units.ts';

/** Long enough for an editor to finish a save. */
const SETTLE = 40;
const POLL = 2 * SECOND;

/** Names a folder so that one that was deleted and made again counts as another. */
function nearestExisting(folder: string): { path: string; identity: string } {
  try {
    const { ino, birthtimeMs } = statSync(folder);
    return { path: folder, identity: `${ino} ${birthtimeMs} ${folder}` };
  } catch {
    return dirname(folder) === folder ? { path: folder, identity: folder } : nearestExisting(dirname(folder));
  }
}

/**
 * Says when something may have changed in a few folders, which need not exist yet. It takes one
 * watch a folder, where chokidar would take one for each of a thousand definitions.
 */
export class FolderChanges {
  private readonly watchers = new Map<string, FSWatcher>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly onChange: () => void) {}

  watch(folders: string[]): void {
    const wanted = new Map(
      [...new Set(folders)].map(nearestExisting).map(({ identity, path }) => [identity, path]),
    );
    for (const identity of this.watchers.keys()) if (!wanted.has(identity)) this.drop(identity);
    for (const [identity, path] of wanted) {
      if (this.watchers.has(identity)) continue;
      try {
        const watcher = watch(path, () => this.changedIn(SETTLE)).on('error', () => {
          this.drop(identity);
          this.changedIn(POLL);
        });
        this.watchers.set(identity, watcher);
      } catch {
        // The system's watch limit is reached. Each look calls this again, which makes it a poll.
        this.changedIn(POLL);
      }
    }
  }

  close(): void {
    this.watch([]);
    clearTimeout(this.timer);
  }

  private drop(identity: string): void {
    this.watchers.get(identity)?.close();
    this.watchers.delete(identity);
  }

  private changedIn(delay: number): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.onChange();
    }, delay);
  }
}
