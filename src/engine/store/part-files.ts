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

/** What the open transaction adds to one file, by place. */
interface Additions {
  end: number;
  parts: Map<string, Buffer>;
}

export class PartFiles {
  private readonly unwritten = new Map<string, Additions>();
  /** Their names are known to be on disk. */
  private lastWritten = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly folder: string,
  ) {
    store.on('rolledBack', () => this.unwritten.clear()).on('committing', () => this.flush());
  }

  /** Inside `store.write`. Gives the place. */
  append({ key, queued_at }: Pick<Run, 'key' | 'queued_at'>, text: string): string {
    // In lower case, since most disks ignore the difference.
    const name = `${queued_at.slice(0, 19).replaceAll(':', '')}-${hashOf(key).slice(0, 12)}`.toLowerCase();
    const additions = this.unwritten.get(name) ?? { end: this.sizeOf(name), parts: new Map() };
    const bytes = Buffer.from(text);
    const place = `@${name} ${additions.end} ${bytes.length}`;
    additions.parts.set(place, bytes);
    additions.end += bytes.length;
    this.unwritten.set(name, additions);
    return place;
  }

  /** Undefined if the file was deleted. */
  read(place: string): string | undefined {
    const unwritten = this.unwritten.get(fileOf(place))?.parts.get(place);
    if (unwritten) return unwritten.toString();
    const file = join(this.folder, fileOf(place));
    const [start, length] = place.split(' ').slice(1).map(Number) as [number, number];
    if (this.sizeOf(fileOf(place)) < start + length) return undefined;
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
    if (this.unwritten.has(name)) return;
    this.lastWritten.clear();
    rmSync(join(this.folder, name), { force: true });
  }

  private sizeOf(name: string): number {
    return statSync(join(this.folder, name), { throwIfNoEntry: false })?.size ?? 0;
  }

  private flush(): void {
    if (this.unwritten.size === 0) return;
    // If a write fails, the rows that need it are undone.
    this.store.willChange();
    for (const [name, { parts }] of this.unwritten) {
      const bytes = Buffer.concat([...parts.values()]);
      appendFileSync(join(this.folder, name), bytes, { mode: PRIVATE_FILE, flush: true });
    }
    const names = [...this.unwritten.keys()];
    if (names.some((name) => !this.lastWritten.has(name))) syncFolder(this.folder);
    this.lastWritten = new Set(names);
    this.unwritten.clear();
  }
}
