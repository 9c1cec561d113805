import { readdir } from 'node:fs/promises';
import { join } from 'node:path';

export const MOST_WALKED = 50_000;

export interface Walked {
  path: string;
  /** From the top, with forward slashes. */
  route: string;
  kind: 'file' | 'folder' | 'other';
}

/** Shallow entries first. It follows no link, and passes over a folder below the top that it can't read. */
export async function* walk(top: string, enters: (folder: Walked) => boolean): AsyncGenerator<Walked> {
  const folders = [{ path: top, route: '' }];
  for (const folder of folders) {
    const entries = await readdir(folder.path, { withFileTypes: true }).catch((error: unknown) => {
      if (folder.path === top) throw error;
      return [];
    });
    for (const entry of entries.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
      const kind = entry.isDirectory() ? 'folder' : entry.isFile() ? 'file' : 'other';
      const walked: Walked = { path: join(folder.path, entry.name), route: folder.route + entry.name, kind };
      yield walked;
      if (kind === 'folder' && enters(walked)) folders.push({ path: walked.path, route: `${walked.route}/` });
    }
  }
}
