import { appendFileSync, existsSync, readdirSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Json } from '../../schema/json.ts';
import type { Entry, Run } from '../../schema/run.ts';
import { printValue, type Values } from '../../schema/template.ts';
import { KB } from '../../schema/units.ts';
import { makePrivateFolder, PRIVATE_FILE, readIfPresent, syncFolder } from '../disk.ts';
import { unpackEvent } from './event-json.ts';
import { fileOf, isPlace, PartFiles } from './part-files.ts';
import type { Part, RunRows } from './run-rows.ts';
import type { Store } from './store.ts';

/** Past this length a part is in a file, because the database lives in memory. */
export const INLINE_PART = 4 * KB;
/** A longer result is a part, and the record holds only its start. */
const RESULT_IN_RECORD = 400;
const RESULT_START = 200;
/** Stands for a result that is the event's text. */
const EVENT_TEXT = '';
const TRANSCRIPT = 'entries.jsonl';

type RunName = Pick<Run, 'id' | 'number' | 'key' | 'queued_at'>;

/** A run's event, transcript and result: in the store when small, else in files synced before their row. */
export class RunParts {
  /** The runs that were given a folder since the store was opened. */
  private readonly withFolder = new Set<string>();
  private readonly root: string;
  private readonly files: PartFiles;

  /** Runs numbered up to `lastEarlier` were there when the store was opened. */
  constructor(
    private readonly store: Store,
    private readonly rows: RunRows,
    home: string,
    private readonly lastEarlier: number,
  ) {
    this.root = makePrivateFolder(join(home, 'runs'));
    this.files = new PartFiles(store, makePrivateFolder(join(home, 'parts')));
  }

  pathOf(runId: string): string {
    return join(this.root, runId);
  }

  folder(runId: string): string {
    if (!existsSync(this.pathOf(runId))) {
      makePrivateFolder(this.pathOf(runId));
      syncFolder(this.root);
    }
    this.withFolder.add(runId);
    return this.pathOf(runId);
  }

  putEvent(run: RunName, json: string): void {
    this.put(run, 'event', json);
  }

  event(run: RunName): Values {
    return unpackEvent(this.get(run, 'event') ?? '{}');
  }

  /** Gives the result as the run's record holds it, and the bytes that are kept beside the record. */
  putResult(
    run: RunName,
    result: Json,
    isEventText: boolean,
  ): Pick<Run, 'result' | 'result_cut'> & { bytes: number } {
    const json = isEventText ? EVENT_TEXT : JSON.stringify(result);
    if ((isEventText ? printValue(result) : json).length <= RESULT_IN_RECORD)
      return { result, result_cut: false, bytes: 0 };
    this.put(run, 'result', json);
    return { result: printValue(result).slice(0, RESULT_START), result_cut: true, bytes: json.length };
  }

  /** The run with all of its result. */
  whole(run: Run): Run {
    const json = run.result_cut ? this.get(run, 'result') : undefined;
    if (json === undefined) return run;
    const result = json === EVENT_TEXT ? printValue(this.event(run).text) : (JSON.parse(json) as Json);
    return { ...run, result, result_cut: false };
  }

  /** `lines` holds one entry to a line. */
  appendEntries(run: RunName, lines: string, sync: boolean): void {
    // The break in front parts these from a line that a crash left unfinished.
    appendFileSync(join(this.folder(run.id), TRANSCRIPT), `\n${lines}`, {
      mode: PRIVATE_FILE,
      flush: sync,
    });
    if (sync) syncFolder(this.pathOf(run.id));
  }

  /** For a run that is over, and whose transcript is too short to be worth a file. */
  putLastEntries(run: RunName, lines: string): void {
    this.put(run, 'entries', lines);
  }

  entries(run: RunName): Entry[] {
    const inFile = readIfPresent(join(this.pathOf(run.id), TRANSCRIPT)) ?? '';
    return parseEntries(`${inFile}\n${this.get(run, 'entries') ?? ''}`);
  }

  bytesInFolder({ id, number }: RunName): number {
    if ((number > this.lastEarlier && !this.withFolder.has(id)) || !existsSync(this.pathOf(id))) return 0;
    return readdirSync(this.pathOf(id), { recursive: true, encoding: 'utf8' })
      .map((name) => statSync(join(this.pathOf(id), name), { throwIfNoEntry: false })?.size ?? 0)
      .reduce((sum, size) => sum + size, 0);
  }

  /** Removes the folders and files that no record needs. */
  async sweep(hasRecord: (runId: string) => boolean): Promise<void> {
    const runIds = readdirSync(makePrivateFolder(this.root)).filter((id) => !hasRecord(id));
    const files = this.unusedAmong(this.files.names());
    // Until a removal is on disk, it may yet be undone.
    if (!(await this.store.synced())) return;
    for (const name of this.unusedAmong(files)) this.files.remove(name);
    for (const runId of runIds) {
      this.withFolder.delete(runId);
      await rm(this.pathOf(runId), { recursive: true, force: true });
    }
  }

  private unusedAmong(names: string[]): string[] {
    if (names.length === 0) return names;
    const places = this.rows.query<[string]>(
      `SELECT text FROM run_event WHERE text GLOB '@*' UNION ALL SELECT text FROM run_result WHERE text GLOB '@*'`,
    );
    const used = new Set(places.map(([place]) => fileOf(place)));
    return names.filter((name) => !used.has(name));
  }

  private put(run: RunName, part: Part, text: string): void {
    const kept = text.length > INLINE_PART ? this.files.append(run, text) : text;
    this.rows.changesTo(run.number)[part] = kept;
  }

  private get(run: RunName, part: Part): string | undefined {
    const text = this.rows.value<string>(`SELECT text FROM run_${part} WHERE number = ?`, run.number);
    return text && isPlace(text) ? this.files.read(text) : text;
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
