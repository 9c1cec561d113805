import { createHash } from 'node:crypto';
import {
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { codeOf } from '../schema/errors.ts';

// A worker thread can't set the umask, so everything in the home is made with these modes.
export const PRIVATE_FILE = 0o600;
const PRIVATE_FOLDER = 0o700;

export function makePrivateFolder(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  return folder;
}

export function readIfPresent(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** A file's first bytes, as text. */
export function readStart(file: string, length: number): string {
  const [bytes, descriptor] = [Buffer.alloc(length), openSync(file, 'r')];
  try {
    return bytes.toString('utf8', 0, readSync(descriptor, bytes));
  } finally {
    closeSync(descriptor);
  }
}

/** Makes a folder's new and renamed entries survive a power cut. Windows can't open a folder for this. */
export function syncFolder(folder: string): void {
  if (process.platform === 'win32') return;
  const descriptor = openSync(folder, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Replaces a file in the home, whole or not at all. Only the owner writes there, so one spare name will do. */
export function writeDurably(file: string, ...parts: (string | Uint8Array)[]): void {
  const spare = `${file}.new`;
  const descriptor = openSync(spare, 'w', PRIVATE_FILE);
  try {
    for (const part of parts) writeFileSync(descriptor, part);
    fsyncSync(descriptor);
  } catch (error) {
    closeSync(descriptor);
    rmSync(spare, { force: true });
    throw error;
  }
  closeSync(descriptor);
  renameSync(spare, file);
  syncFolder(dirname(file));
}

export function hashOf(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('base64url');
}
