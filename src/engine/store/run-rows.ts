import { isOver, type Run } from '../../schema/run.ts';
import type { Ticket } from '../queue/job.ts';
import type { SqlValue } from './journal.ts';
import { packRun } from './run-record.ts';
import type { Store } from './store.ts';

/** What is kept of a run beside its record. Each has a table, so that a scan of records reads none of it. */
export const PARTS = ['event', 'entries', 'result'] as const;
export type Part = (typeof PARTS)[number];

const INSERT_RUN =
  'INSERT INTO runs (status, unread, bytes, words, record, ticket, number, key, at, thread, uses) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)';
const UPDATE_RUN =
  'UPDATE runs SET status = ?, unread = ?, bytes = bytes + ?, words = ?, record = ?, ticket = ? WHERE number = ?';
const PUT_PART: Record<Part, string> = {
  event: 'INSERT OR REPLACE INTO run_event VALUES (?, ?)',
  entries: 'INSERT OR REPLACE INTO run_entries VALUES (?, ?)',
  result: 'INSERT OR REPLACE INTO run_result VALUES (?, ?)',
};

interface Changes extends Partial<Record<Part, string>> {
  run?: Run;
  ticket?: Ticket;
  addedBytes: number;
  /** Present for a new run. */
  uses?: string[];
}

function rowChange(number: number, run: Run, { ticket, addedBytes, uses }: Changes): [string, ...SqlValue[]] {
  const ticketJson = isOver(run) ? null : JSON.stringify(ticket);
  const changing = [run.status, Number(run.unread), addedBytes, ...packRun(run), ticketJson, number];
  return uses
    ? [INSERT_RUN, ...changing, run.key, Date.parse(run.queued_at), run.thread, JSON.stringify(uses)]
    : [UPDATE_RUN, ...changing];
}

/**
 * The rows of runs. A run often changes several times in one transaction, and a flood of skips changes one
 * record hundreds of times, so changes are gathered and written once: at the commit, or before a query.
 */
export class RunRows {
  private readonly pending = new Map<number, Changes>();

  constructor(private readonly store: Store) {
    store.on('committing', () => this.flush()).on('rolledBack', () => this.pending.clear());
  }

  /** Inside `store.write`: what is to be stored of this run, for the caller to add to. */
  changesTo(number: number): Changes {
    this.store.willChange();
    let changes = this.pending.get(number);
    if (!changes) this.pending.set(number, (changes = { addedBytes: 0 }));
    return changes;
  }

  /** SQL over `runs` and the tables of their parts. */
  query<Row extends SqlValue[]>(sql: string, ...parameters: SqlValue[]): Row[] {
    if (this.pending.size > 0) this.store.writeSoon(() => this.flush());
    return this.store.rows<Row>(sql, ...parameters);
  }

  /** The first column of the first row. */
  value<Value extends SqlValue>(sql: string, ...parameters: SqlValue[]): Value | undefined {
    return this.query<[Value]>(sql, ...parameters)[0]?.[0];
  }

  /** Inside `store.write`. */
  change(sql: string, ...parameters: SqlValue[]): void {
    this.flush();
    this.store.change(sql, ...parameters);
  }

  /** A table at a time, which is faster than a run at a time. */
  private flush(): void {
    const { store, pending } = this;
    const rows = [...pending].flatMap(([number, changes]) =>
      changes.run ? [rowChange(number, changes.run, changes)] : [],
    );
    for (const [sql, ...parameters] of rows) store.change(sql, ...parameters);
    for (const part of PARTS) {
      for (const [number, { [part]: text }] of pending)
        if (text !== undefined) store.change(PUT_PART[part], number, text);
    }
    pending.clear();
  }
}
