import { appendFileSync, existsSync, readdirSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Json } from '../../schema/json.ts';
import type { Entry, Run } from '../../schema/run.ts';
import { printValue, type Values } from '../../schema/template.ts';
import { KB } from '../../schema/units.ts';
import { makePrivateFolder, PRIVATE_FILE, readIfPresent, syncFolder, writeDurably } from '../disk.ts';
import { unpackEvent } from './event-json.ts';
import type { Part, RunRows } from './run-rows.ts';

/** Past this length a part is a file, because the database lives in memory. */
export const INLINE_PART = 4 * KB;
/** A longer result is a part, and the record holds only its start. */
const RESULT_IN_RECORD = 400;
const RESULT_START = 200;
/** Stands for a result that is the event's text. */
const EVENT_TEXT = '';
const FILES: Record<Part, string> = { event: 'event.json', entries: 'entries.jsonl', result: 'result.json' };

type RunName = Pick<Run, 'id' | 'number'>;

/** A run's event, transcript and result: in the store when small, else files synced before their row. */
export class RunParts {
  /** The runs that were given a folder since the store was opened. */
  private readonly withFolder = new Set<string>();

  /** Runs numbered up to `lastEarlier` were there when the store was opened. */
  constructor(
    private readonly rows: RunRows,
    private readonly root: string,
    private readonly lastEarlier: number,
  ) {}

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
    return unpackEvent(this.inline(run, 'event') ?? this.inFile(run, 'event') ?? '{}');
  }

  /** Gives the result as the run's record holds it, and the bytes that the store keeps beside the record. */
  putResult(
    run: RunName,
    result: Json,
    isEventText: boolean,
  ): Pick<Run, 'result' | 'result_cut'> & { bytes: number } {
    const json = isEventText ? EVENT_TEXT : JSON.stringify(result);
    if ((isEventText ? printValue(result) : json).length <= RESULT_IN_RECORD)
      return { result, result_cut: false, bytes: 0 };
    this.put(run, 'result', json);
    const bytes = json.length > INLINE_PART ? 0 : json.length;
    return { result: printValue(result).slice(0, RESULT_START), result_cut: true, bytes };
  }

  /** The run with all of its result. */
  whole(run: Run): Run {
    const json = run.result_cut ? (this.inline(run, 'result') ?? this.inFile(run, 'result')) : undefined;
    if (json === undefined) return run;
    const result = json === EVENT_TEXT ? printValue(this.event(run).text) : (JSON.parse(json) as Json);
    return { ...run, result, result_cut: false };
  }

  /** `lines` holds one entry to a line. */
  appendEntries(run: RunName, lines: string, sync: boolean): void {
    // The break in front parts these from a line that a crash left unfinished.
    appendFileSync(join(this.folder(run.id), FILES.entries), `\n${lines}`, {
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
    return parseEntries(`${this.inFile(run, 'entries') ?? ''}\n${this.inline(run, 'entries') ?? ''}`);
  }

  /** Without the event, which was counted when the run was added. */
  bytesInFiles({ id, number }: RunName): number {
    if ((number > this.lastEarlier && !this.withFolder.has(id)) || !existsSync(this.pathOf(id))) return 0;
    return readdirSync(this.pathOf(id), { recursive: true, encoding: 'utf8' })
      .filter((name) => name !== FILES.event)
      .map((name) => statSync(join(this.pathOf(id), name), { throwIfNoEntry: false })?.size ?? 0)
      .reduce((sum, size) => sum + size, 0);
  }

  async sweep(hasRecord: (runId: string) => boolean): Promise<void> {
    for (const runId of readdirSync(makePrivateFolder(this.root)).filter((id) => !hasRecord(id))) {
      this.withFolder.delete(runId);
      await rm(this.pathOf(runId), { recursive: true, force: true });
    }
  }

  private put(run: RunName, part: Part, text: string): void {
    if (text.length > INLINE_PART) return writeDurably(join(this.folder(run.id), FILES[part]), text);
    this.rows.changesTo(run.number)[part] = text;
  }

  private inline(run: RunName, part: Part): string | undefined {
    return this.rows.value<string>(`SELECT text FROM run_${part} WHERE number = ?`, run.number);
  }

  private inFile(run: RunName, part: Part): string | undefined {
    return readIfPresent(join(this.pathOf(run.id), FILES[part]))?.toString();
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
