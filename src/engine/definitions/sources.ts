import { readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from '../../schema/build.ts';
import { codeOf, messageOf } from '../../schema/errors.ts';
import type { FileKind, FileKinds } from '../../schema/files/read.ts';
import type { Checked, Problem } from '../../schema/problem.ts';
import { formatSize, MB } from '../../schema/units.ts';
import { hashOf, makePrivateFolder, writeDurably } from '../disk.ts';

export const LARGEST_FILE = MB;

/** A file's text, and what checking it gave. */
export interface Source<Value> {
  text: string;
  hash: string;
  checked: Checked<Value>;
}

export const reader = (): Promise<typeof import('../../schema/files/read.ts')> =>
  import('../../schema/files/read.ts');

/** Undefined if there is no such file. */
export function readText(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile()) throw new Error('it is not a file');
  if (stats.size > LARGEST_FILE) throw new Error(`it is larger than ${formatSize(LARGEST_FILE)}`);
  return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
}

export function unreadable(error: unknown): Problem {
  const cause =
    codeOf(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? 'it is not saved as UTF-8' : messageOf(error);
  return { message: `The file can't be read: ${cause}`, path: [], line: 1, column: 1 };
}

/**
 * Reads and checks definition files. Results are kept by content, also on disk, so a start with
 * unchanged files loads neither the YAML parser nor the schemas.
 */
export class Sources {
  private readonly cacheFile: string;
  private readonly fromDisk: Record<string, Checked<unknown>> = {};
  private readonly byFile = new Map<string, Source<unknown>>();
  private cacheIsStale = false;

  constructor(home: string) {
    this.cacheFile = join(home, 'cache', 'definitions.json');
    try {
      const cache = JSON.parse(readFileSync(this.cacheFile, 'utf8'));
      if (cache.fingerprint === build.schemaFingerprint) this.fromDisk = cache.checked;
    } catch {
      // Without the cache, each file is checked again.
    }
  }

  /** Gives the same object for as long as the text is the same, and undefined if there is no such file. */
  async read<Kind extends FileKind>(kind: Kind, file: string): Promise<Source<FileKinds[Kind]> | undefined> {
    let text: string | undefined;
    try {
      text = readText(file);
    } catch (error) {
      return { text: '', hash: hashOf(messageOf(error)), checked: { problems: [unreadable(error)] } };
    }
    if (text === undefined) {
      this.byFile.delete(file);
      return undefined;
    }
    let source = this.byFile.get(file);
    if (source?.text !== text) this.byFile.set(file, (source = await this.check(kind, text)));
    return source as Source<FileKinds[Kind]>;
  }

  async check<Kind extends FileKind>(kind: Kind, text: string): Promise<Source<FileKinds[Kind]>> {
    const hash = hashOf(`${kind}\n${text}`);
    const cached = this.fromDisk[hash] as Checked<FileKinds[Kind]> | undefined;
    this.cacheIsStale ||= !cached;
    return { text, hash, checked: cached ?? (await reader()).readDefinition(kind, text) };
  }

  saveCache(): void {
    if (!this.cacheIsStale) return;
    this.cacheIsStale = false;
    const checked = Object.fromEntries(
      [...this.byFile.values()].map((source) => [source.hash, source.checked]),
    );
    makePrivateFolder(dirname(this.cacheFile));
    writeDurably(this.cacheFile, JSON.stringify({ fingerprint: build.schemaFingerprint, checked }));
  }
}
