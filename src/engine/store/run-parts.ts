import { appendFileSync, existsSync, readdirSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Json } from '../../schema/json.ts';
import type { Entry, Run } from '../../schema/run.ts';
import { printValue, type Values } from '../../schema/template.ts';
import { KB } from '../../schema/units.ts';
import { makePrivateFolder, PRIVATE_FILE, readIfPresent, syncFolder, writeDurably } from '../disk.ts';
import type { Store } from './store.ts';

// Past these lengths a part is a file, because the database lives in memory.
export const INLINE_EVENT = 4 * KB;
const INLINE_RESULT = KB;
export const INLINE_ENTRIES = KB;
const RESULT_START = 300;

type RunName = Pick<Run, 'id' | 'number'>;

/** A run's event, transcript and result: in the store when small, else files synced before their row. */
export class RunParts {
  constructor(
    private readonly store: Store,
    private readonly root: string,
  ) {}

  pathOf(runId: string): string {
    return join(this.root, runId);
  }

  folder(runId: string): string {
    if (!existsSync(this.pathOf(runId))) {
      makePrivateFolder(this.pathOf(runId));
      syncFolder(this.root);
    }
    return this.pathOf(runId);
  }

  /** Gives the bytes used. */
  putEvent(run: RunName, json: string): number {
    const inline = json.length <= INLINE_EVENT;
    if (!inline) writeDurably(join(this.folder(run.id), 'event.json'), json);
    this.store.change(
      'INSERT OR REPLACE INTO run_parts VALUES (?, ?, NULL)',
      run.number,
      inline ? json : null,
    );
    return json.length;
  }

  event(run: RunName): Values {
    const inline = this.store.value<string | null>(
      'SELECT event FROM run_parts WHERE number = ?',
      run.number,
    );
    return JSON.parse(inline ?? this.read(run, 'event.json') ?? '{}') as Values;
  }

  /** Gives the result as the run's record holds it. */
  putResult(run: RunName, result: Json): Pick<Run, 'result' | 'result_cut'> {
    const json = JSON.stringify(result);
    if (json.length <= INLINE_RESULT) return { result, result_cut: false };
    writeDurably(join(this.folder(run.id), 'result.json'), json);
    return { result: printValue(result).slice(0, RESULT_START), result_cut: true };
  }

  /** The run with all of its result. */
  whole(run: Run): Run {
    const json = run.result_cut ? this.read(run, 'result.json') : undefined;
    return json === undefined ? run : { ...run, result: JSON.parse(json) as Json, result_cut: false };
  }

  /** `lines` holds one entry to a line. */
  appendEntries(run: RunName, lines: string, sync: boolean): void {
    // The break in front parts these from a line that a crash left unfinished.
    appendFileSync(join(this.folder(run.id), 'entries.jsonl'), `\n${lines}`, {
      mode: PRIVATE_FILE,
      flush: sync,
    });
    if (sync) syncFolder(this.pathOf(run.id));
  }

  /** For a run that is over, and whose transcript is too short to be worth a file. */
  putLastEntries(run: RunName, lines: string): void {
    this.store.change('UPDATE run_parts SET entries = ? WHERE number = ?', lines, run.number);
  }

  entries(run: RunName): Entry[] {
    const inline = this.store.value<string | null>(
      'SELECT entries FROM run_parts WHERE number = ?',
      run.number,
    );
    return parseEntries(`${this.read(run, 'entries.jsonl') ?? ''}\n${inline ?? ''}`);
  }

  bytesInFiles(runId: string): number {
    if (!existsSync(this.pathOf(runId))) return 0;
    return readdirSync(this.pathOf(runId), { recursive: true, encoding: 'utf8' })
      .map((name) => statSync(join(this.pathOf(runId), name), { throwIfNoEntry: false })?.size ?? 0)
      .reduce((sum, size) => sum + size, 0);
  }

  /** Removes the folders of runs that have no record. */
  async sweep(hasRecord: (runId: string) => boolean): Promise<void> {
    for (const runId of readdirSync(makePrivateFolder(this.root)).filter((id) => !hasRecord(id))) {
      await rm(this.pathOf(runId), { recursive: true, force: true });
    }
  }

  private read(run: RunName, name: string): string | undefined {
    return readIfPresent(join(this.pathOf(run.id), name))?.toString();
  }
}

export function parseEntries(lines: string): Entry[] {
  return lines.split('\n').flatMap((line) => {
    try {
      return line ? [JSON.parse(line) as Entry] : [];
    } catch {
      return []; // A crash cut this line short.
    }
  });
}
