/**
 * The journal holds each transaction since the last snapshot, one to a line: `CHECKSUM NUMBER JSON`.
 * An entry carries its own SQL, so any later release can replay it.
 */
import { closeSync, constants, fdatasyncSync, ftruncateSync, openSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { crc32 } from 'node:zlib';
import { KB, MB } from '../../schema/units.ts';
import { PRIVATE_FILE, syncFolder } from '../disk.ts';
import { StoreError } from './store-error.ts';

export type SqlValue = string | number | null;

/** Each step is an index into `sql`, then that statement's parameters. */
export interface JournalEntry {
  sql: string[];
  steps: [number, ...SqlValue[]][];
}

const NEWLINE = 10;
const CHECKSUM_LENGTH = 8;
/** Room is made ahead in steps that grow with the journal, so that a flood takes few of them. */
const LEAST_ROOM = 256 * KB;
const MOST_ROOM = Buffer.alloc(MB);

const checksumOf = (bytes: Uint8Array): string => crc32(bytes).toString(16).padStart(CHECKSUM_LENGTH, '0');

export function encodeEntry(number: number, entry: JournalEntry): Buffer {
  const line = Buffer.from(`${' '.repeat(CHECKSUM_LENGTH)} ${number} ${JSON.stringify(entry)}\n`);
  line.write(checksumOf(line.subarray(CHECKSUM_LENGTH, -1)));
  return line;
}

function decodeLine(line: Buffer): { number: number; json: string } | undefined {
  const body = line.subarray(CHECKSUM_LENGTH);
  if (body.length === 0 || line.toString('latin1', 0, CHECKSUM_LENGTH) !== checksumOf(body)) return undefined;
  const text = body.toString();
  const gap = text.indexOf(' ', 1);
  return { number: Number(text.slice(1, gap)), json: text.slice(gap + 1) };
}

/** Whether a whole entry ends this bad line, as it does when the line break before it was damaged. */
function endsInEntry(line: Buffer): boolean {
  const start = line.lastIndexOf(' {"sql":[');
  const number = start > 0 ? line.lastIndexOf(' ', start - 1) : -1;
  return number > CHECKSUM_LENGTH && decodeLine(line.subarray(number - CHECKSUM_LENGTH)) !== undefined;
}

/**
 * Applies the entries numbered above `after`. Gives the last number and the length of the sound part;
 * what follows that is a torn tail. A gap, or a bad entry before a good one, is damage.
 */
export function replayJournal(
  bytes: Buffer,
  after: number,
  apply: (entry: JournalEntry) => void,
): { last: number; length: number } {
  let last = after;
  let length = 0;
  let start = 0;
  for (let end = bytes.indexOf(NEWLINE); end >= 0; start = end + 1, end = bytes.indexOf(NEWLINE, start)) {
    const line = bytes.subarray(start, end);
    const entry = decodeLine(line);
    if (!entry && !endsInEntry(line)) continue;
    if (!entry || start !== length) throw new StoreError(`its journal is damaged at byte ${length}`);
    if (entry.number > last + 1) throw new StoreError(`its journal lacks entry ${last + 1}`);
    if (entry.number > last) apply(JSON.parse(entry.json) as JournalEntry);
    last = Math.max(last, entry.number);
    length = end + 1;
  }
  return { last, length };
}

export class JournalFile {
  private readonly descriptor: number;
  /** A failed entry could not be taken back, so nothing may be written after it. */
  torn = false;
  private filledTo = 0;

  constructor(
    file: string,
    public length: number,
  ) {
    this.descriptor = openSync(file, constants.O_RDWR | constants.O_CREAT, PRIVATE_FILE);
    ftruncateSync(this.descriptor, length);
    if (length === 0) syncFolder(dirname(file));
  }

  append(line: Buffer): void {
    try {
      for (let written = 0; written < line.length;) {
        written += writeSync(this.descriptor, line, written, line.length - written, this.length + written);
      }
      if (this.length + line.length > this.filledTo) this.fillFrom(this.length + line.length);
      fdatasyncSync(this.descriptor);
    } catch (error) {
      this.cutTo(this.length);
      throw error;
    }
    this.length += line.length;
  }

  cutTo(length: number): void {
    this.torn = true;
    ftruncateSync(this.descriptor, length);
    fdatasyncSync(this.descriptor);
    this.length = this.filledTo = length;
    this.torn = false;
  }

  close(): void {
    closeSync(this.descriptor);
  }

  /** A sync takes half as long when the file need not grow. The zeros read as a torn tail. */
  private fillFrom(end: number): void {
    const room = MOST_ROOM.subarray(0, Math.max(LEAST_ROOM, end));
    try {
      this.filledTo = end + writeSync(this.descriptor, room, 0, room.length, end);
    } catch {
      // The entry itself has found room.
    }
  }
}
