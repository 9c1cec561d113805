import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { splitKey } from '../../schema/identity.ts';
import type { HistoryQuery } from '../../schema/rpc/runs.ts';
import { isOver, type Run } from '../../schema/run.ts';
import { isoTime } from '../clock.ts';
import type { Job, Ticket } from '../queue/job.ts';
import type { EngineEvents } from '../services.ts';
import type { SqlValue } from './journal.ts';
import { RunParts } from './run-parts.ts';
import { unpackRun, USUAL, type PackedRun } from './run-record.ts';
import { PARTS, RunRows } from './run-rows.ts';
import type { Store } from './store.ts';

const computer = hostname();

/** An id starts with the run's number, so finding one needs no index. */
const numberOf = (runId: string): number => Number.parseInt(runId, 36) || 0;
const containing = (text: string): string => `%${text.replaceAll(/[\\%_]/g, '\\$&')}%`;

/** The records of runs. Changes belong inside `store.write`. */
export class Runs {
  private lastNumber: number;
  /** Each automation's newest record, where that is known. A flood of skips asks for it with each event. */
  private readonly newest = new Map<string, Run>();
  /** Likewise the newest that is over, which a listing asks of every automation. */
  private readonly newestOver = new Map<string, Run | undefined>();
  /** By all runs, since the store was opened. */
  bytesAdded = 0;
  readonly rows: RunRows;
  readonly parts: RunParts;

  constructor(
    store: Store,
    home: string,
    private readonly events: EngineEvents,
  ) {
    this.rows = new RunRows(store);
    this.lastNumber = this.rows.value<number | null>('SELECT max(number) FROM runs') ?? 0;
    this.parts = new RunParts(store, this.rows, home, this.lastNumber);
    const forget = (): void => [this.newest, this.newestOver].forEach((known) => known.clear());
    store.on('rolledBack', forget);
    events.on('historyChanged', forget);
  }

  get nextNumber(): number {
    return this.lastNumber + 1;
  }

  /** A record that is not stored yet. */
  blank(key: string, now: number): Run {
    const number = ++this.lastNumber;
    const id = `${number.toString(36)}-${randomUUID().slice(0, 8)}`;
    const queued_at = isoTime(now);
    return { ...USUAL, id, number, automation: splitKey(key).id, key, queued_at, computer, thread: id };
  }

  /** `uses` lists the workflows and agents that the run belongs to, as `workflow:KEY` and `agent:KEY`. */
  add({ run, ticket }: Job, eventJson: string, uses: string[]): void {
    this.parts.putEvent(run, eventJson);
    this.rows.changesTo(run.number).uses = uses;
    this.update(run, ticket, eventJson.length);
    if (run.number === this.lastNumber) this.newest.set(run.key, run);
    else this.newest.delete(run.key);
  }

  /** Stores the record as it is now. A run that is not over needs its ticket. */
  update(run: Run, ticket?: Ticket, addedBytes = 0): void {
    const changes = this.rows.changesTo(run.number);
    changes.run = run;
    changes.ticket = ticket;
    changes.addedBytes += addedBytes;
    this.bytesAdded += addedBytes;
    if (this.newest.get(run.key)?.number === run.number) this.newest.set(run.key, run);
    this.newestOver.delete(run.key);
    this.events.emit('runChanged', run);
  }

  /** The event that it replaces is freed by the next sweep. */
  replaceEvent(run: Run, eventJson: string): void {
    this.parts.putEvent(run, eventJson);
    this.bytesAdded += eventJson.length;
  }

  /** `where` is SQL over the columns of `runs`. */
  remove(where: string, ...parameters: SqlValue[]): void {
    for (const part of PARTS) {
      this.rows.change(
        `DELETE FROM run_${part} WHERE number IN (SELECT number FROM runs WHERE ${where})`,
        ...parameters,
      );
    }
    this.rows.change(`DELETE FROM runs WHERE ${where}`, ...parameters);
    this.events.emit('historyChanged');
  }

  /** Removes the files of runs that have no record. */
  sweepFiles(): Promise<void> {
    return this.parts.sweep((runId) => this.get(runId) !== undefined);
  }

  markAllRead(): void {
    this.rows.change(
      `UPDATE runs SET unread = 0, record = json_set(record, '$.unread', json('false')) WHERE unread = 1`,
    );
    this.events.emit('historyChanged');
  }

  get(runId: string): Run | undefined {
    const [run] = this.select('number = ?', numberOf(runId));
    return run?.id === runId ? run : undefined;
  }

  unfinished(): Job[] {
    return this.rows
      .query<[...PackedRun, string]>(
        'SELECT words, record, ticket FROM runs WHERE ticket IS NOT NULL ORDER BY number',
      )
      .map((row) => ({ run: unpackRun(row), ticket: JSON.parse(row[2]) as Ticket }));
  }

  /** The automation's newest record before this number. */
  before(key: string, number: number): Run | undefined {
    const newest = this.newest.get(key) ?? this.select('key = ? ORDER BY number DESC LIMIT 1', key)[0];
    if (newest) this.newest.set(key, newest);
    if (!newest || newest.number < number) return newest;
    return this.select('key = ? AND number < ? ORDER BY number DESC LIMIT 1', key, number)[0];
  }

  lastOver(key: string): Run | undefined {
    if (!this.newestOver.has(key))
      this.newestOver.set(
        key,
        this.select('key = ? AND ticket IS NULL ORDER BY number DESC LIMIT 1', key)[0],
      );
    return this.newestOver.get(key);
  }

  /** With all of its result. */
  lastSuccess(key: string): Run | undefined {
    const [run] = this.select(`key = ? AND status = 'ran' ORDER BY number DESC LIMIT 1`, key);
    return run && this.parts.whole(run);
  }

  unreadCount(): number {
    return this.rows.value<number>('SELECT count(*) FROM runs WHERE unread = 1')!;
  }

  /** Newest first. The query's `automation`, `workflow` and `agent` must be keys. */
  history(query: HistoryQuery): Run[] {
    const clauses = ['number < ?'];
    const parameters: SqlValue[] = [query.before ?? Number.MAX_SAFE_INTEGER];
    const where = (clause: string, ...values: SqlValue[]): void => {
      clauses.push(clause);
      parameters.push(...values);
    };
    if (query.automation) where('key = ?', query.automation);
    if (query.workflow) where('instr(uses, ?)', JSON.stringify(`workflow:${query.workflow}`));
    if (query.agent) where('instr(uses, ?)', JSON.stringify(`agent:${query.agent}`));
    if (query.thread) where('thread = ?', query.thread);
    if (query.numbers) where('number IN (SELECT value FROM json_each(?))', JSON.stringify(query.numbers));
    // A thread that is not an automation's own is named after its first run.
    if (query.thread && !query.thread.includes(':')) where('number >= ?', numberOf(query.thread));
    if (query.unread) where('unread = 1');
    if (query.statuses?.every((status) => !isOver({ status }))) where('ticket IS NOT NULL');
    if (query.statuses) where('instr(?, status)', query.statuses.join(' '));
    if (query.search)
      where(`words LIKE ? ESCAPE '\\'`, containing(JSON.stringify(query.search).slice(1, -1)));
    const runs = this.select(
      `${clauses.join(' AND ')} ORDER BY number DESC LIMIT ?`,
      ...parameters,
      query.limit,
    );
    return query.whole ? runs.map((run) => this.parts.whole(run)) : runs;
  }

  private select(where: string, ...parameters: SqlValue[]): Run[] {
    return this.rows
      .query<PackedRun>(`SELECT words, record FROM runs WHERE ${where}`, ...parameters)
      .map(unpackRun);
  }
}
