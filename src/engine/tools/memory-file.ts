import { appendFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { keptFolderOf } from '../actions/context.ts';
import { makePrivateFolder, PRIVATE_FILE } from '../disk.ts';

export const memoryFileOf = (home: string, key: string): string =>
  join(keptFolderOf(home, key, 'memory'), 'memory.md');

export function makeMemoryFile(home: string, key: string): string {
  const file = memoryFileOf(home, key);
  makePrivateFolder(dirname(file));
  appendFileSync(file, '', { mode: PRIVATE_FILE });
  return file;
}
