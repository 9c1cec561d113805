import { writeFile } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';

/** Replaces one of the user's files, whole or not at all, and keeps its mode. */
export function replaceFile(file: string, text: string): Promise<void> {
  // The library's own write does not notice when a full disk takes only part of the text.
  return writeFileAtomic(file, '', { tmpfileCreated: (spare) => writeFile(spare, text) });
}
