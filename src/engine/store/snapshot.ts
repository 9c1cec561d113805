/** A snapshot is one line, `unprompted-store FORMAT LAST_ENTRY CHECKSUM`, then a SQLite database. */
import { crc32 } from 'node:zlib';
import { readIfPresent, writeDurably } from '../disk.ts';
import { FORMAT_VERSION } from './migrations.ts';
import { StoreError } from './store-error.ts';

export interface Snapshot {
  format: number;
  lastEntry: number;
  database: Uint8Array;
}

function checksumOf({ format, lastEntry, database }: Snapshot): number {
  return crc32(database, crc32(`${format} ${lastEntry}`));
}

export function readSnapshot(file: string): Snapshot | undefined {
  const bytes = readIfPresent(file);
  if (!bytes) return undefined;
  const head = bytes.toString('latin1', 0, 100);
  if (Number(/^unprompted-store (\d+) /.exec(head)?.[1]) > FORMAT_VERSION) {
    throw new StoreError('it was written by a newer version of Unprompted; update this one');
  }
  const [line = '', format, lastEntry, checksum] = /^unprompted-store (\d+) (\d+) (\d+)\n/.exec(head) ?? [];
  const snapshot = {
    format: Number(format),
    lastEntry: Number(lastEntry),
    database: bytes.subarray(line.length),
  };
  if (checksumOf(snapshot) !== Number(checksum)) throw new StoreError('its snapshot is damaged');
  return snapshot;
}

export function writeSnapshot(file: string, snapshot: Snapshot): void {
  const line = `unprompted-store ${snapshot.format} ${snapshot.lastEntry} ${checksumOf(snapshot)}\n`;
  writeDurably(file, line, snapshot.database);
}
