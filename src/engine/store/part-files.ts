/**
 * Events and results that are too large for the database. A file for each would cost a flood two syncs
 * a delivery, so the runs that an automation queued in one second share a file. They also expire together.
 */
import { appendFileSync, closeSync, openSync, readdirSync, readSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Run } from '../../schema/run.ts';
import { hashOf, PRIVATE_FILE, syncFolder } from '../disk.ts';
import type { Store } from './store.ts';

/** What a row holds instead of the text: `@FILE START LENGTH`. */
export const isPlace = (text: string): boolean => text.startsWith('@');
export const fileOf = (place: string): string => place.slice(1, place.indexOf(' '));

export class PartFiles {
  private unsynced = new Set<string>();
  /** Their names are known to be on disk. */
  private lastSynced = new Set<string>();

  constructor(
    store: Store,
    private readonly folder: string,
  ) {
    store.on('rolledBack', () => this.unsynced.clear());
    store.on('committing', () => {
      if (this.unsynced.size === 0) return;
      // If a sync fails, the rows that need it are undone.
      store.willChange();
      for (const file of this.unsynced) appendFileSync(file, '', { mode: PRIVATE_FILE, flush: true });
      if ([...this.unsynced].some((file) => !this.lastSynced.has(file))) syncFolder(folder);
      [this.lastSynced, this.unsynced] = [this.unsynced, new Set()];
    });
  }

  /** Inside `store.write`. Gives the place. */
  append({ key, queued_at }: Pick<Run, 'key' | 'queued_at'>, text: string): string {
    // In lower case, since most disks ignore the difference.
    const name = `${queued_at.slice(0, 19).replaceAll(':', '')}-${hashOf(key).slice(0, 12)}`.toLowerCase();
    const file = join(this.folder, name);
    const bytes = Buffer.from(text);
    const start = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    appendFileSync(file, bytes, { mode: PRIVATE_FILE });
    this.unsynced.add(file);
    return `@${name} ${start} ${bytes.length}`;
  }

  /** Undefined if the file was deleted. */
  read(place: string): string | undefined {
    const file = join(this.folder, fileOf(place));
    const [start, length] = place.split(' ').slice(1).map(Number) as [number, number];
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) < start + length) return undefined;
    const bytes = Buffer.allocUnsafe(length);
    const descriptor = openSync(file, 'r');
    try {
      readSync(descriptor, bytes, 0, length, start);
      return bytes.toString();
    } finally {
      closeSync(descriptor);
    }
  }

  names(): string[] {
    return readdirSync(this.folder);
  }

  remove(name: string): void {
    this.lastSynced.clear();
    rmSync(join(this.folder, name), { force: true });
  }
}
