import { readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from '../../schema/build.ts';
import { codeOf, messageOf } from '../../schema/errors.ts';
import type { FileKind, FileKinds } from '../../schema/files/read.ts';
import type { Checked, Problem } from '../../schema/problem.ts';
import { formatSize, MB, SECOND } from '../../schema/units.ts';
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

/** File times can be this coarse, so until then a second edit could leave them as they are. */
const TIMES_SETTLE = 3 * SECOND;

/** Differs whenever the content does. Undefined if it can't be relied on for that. */
function stampOf(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || Math.max(stats.mtimeMs, stats.ctimeMs) > Date.now() - TIMES_SETTLE) return undefined;
  return `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
}

interface Known {
  stamp: string | undefined;
  source: Source<unknown>;
}

/**
 * Reads and checks definition files. Results are kept, also on disk, so a start with unchanged files
 * reads none of them, and loads neither the YAML parser nor the schemas.
 */
export class Sources {
  private readonly cacheFile: string;
  private readonly fromDisk = new Map<string, Known>();
  private readonly byFile = new Map<string, Known>();
  /** By hash. A text that is imported or saved is asked for four times on its way into the catalog. */
  private readonly inUse = new Map<string, WeakRef<Checked<unknown>>>();
  private readonly collected = new FinalizationRegistry<string>((hash) => this.inUse.delete(hash));
  private cacheIsStale = false;

  constructor(home: string) {
    this.cacheFile = join(home, 'cache', 'definitions.json');
    try {
      const cache = JSON.parse(readFileSync(this.cacheFile, 'utf8'));
      if (cache.fingerprint === build.schemaFingerprint) this.fromDisk = new Map(cache.files);
    } catch {
      // Without the cache, each file is checked again.
    }
  }

  /** Gives the same object for as long as the text is the same, and undefined if there is no such file. */
  async read<Kind extends FileKind>(kind: Kind, file: string): Promise<Source<FileKinds[Kind]> | undefined> {
    const known = this.byFile.get(file) ?? this.fromDisk.get(file);
    let stamp: string | undefined;
    let text: string | undefined;
    try {
      stamp = stampOf(file);
      text = stamp !== undefined && stamp === known?.stamp ? known.source.text : readText(file);
    } catch (error) {
      return { text: '', hash: hashOf(messageOf(error)), checked: { problems: [unreadable(error)] } };
    }
    this.fromDisk.delete(file);
    if (text === undefined) {
      this.byFile.delete(file);
      return undefined;
    }
    const source = known?.source.text === text ? known.source : await this.check(kind, text);
    this.cacheIsStale ||= source !== known?.source || stamp !== known.stamp;
    this.byFile.set(file, { stamp, source });
    return source as Source<FileKinds[Kind]>;
  }

  async check<Kind extends FileKind>(kind: Kind, text: string): Promise<Source<FileKinds[Kind]>> {
    const hash = hashOf(`${kind}\n${text}`);
    let checked = this.inUse.get(hash)?.deref();
    if (!checked) {
      checked = (await reader()).readDefinition(kind, text);
      this.inUse.set(hash, new WeakRef(checked));
      this.collected.register(checked, hash);
    }
    return { text, hash, checked } as Source<FileKinds[Kind]>;
  }

  saveCache(): void {
    if (!this.cacheIsStale) return;
    this.cacheIsStale = false;
    makePrivateFolder(dirname(this.cacheFile));
    const cache = { fingerprint: build.schemaFingerprint, files: [...this.byFile] };
    writeDurably(this.cacheFile, JSON.stringify(cache));
  }
}
