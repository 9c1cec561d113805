/**
 * Writes apply at once, inside a transaction that stays open for a turn of the event loop. That whole
 * group then becomes one journal entry and costs one sync. So a reader sees writes that are not yet
 * on disk: answer a sender, or start anything, only after the promise of `write` resolves.
 */
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { messageOf } from '../../schema/errors.ts';
import { KB, MB } from '../../schema/units.ts';
import { deferred, type Deferred } from '../deferred.ts';
import { makePrivateFolder, readIfPresent } from '../disk.ts';
import { CommonState } from './common-state.ts';
import { Database } from './database.ts';
import { encodeEntry, JournalFile, replayJournal, type JournalEntry, type SqlValue } from './journal.ts';
import { FORMAT_VERSION, MIGRATIONS } from './migrations.ts';
import { readSnapshot, writeSnapshot } from './snapshot.ts';
import { StoreError } from './store-error.ts';

/** A snapshot is taken once the journal is this long, and half as long as the last snapshot. */
const JOURNAL_LIMIT = 8 * MB;
const JOURNAL_LIMIT_ON_CLOSE = 64 * KB;

interface Group {
  entry: JournalEntry;
  stored: Deferred<void>;
}

interface StoreEvents {
  /** Writes were undone, so whatever mirrors them in memory must be read again. */
  rolledBack: [];
  /** The last chance to add to the transaction, for whoever gathers its changes. */
  committing: [];
  problemChanged: [];
}

export class Store extends EventEmitter<StoreEvents> {
  /** Why the last write failed, until one succeeds. */
  problem: string | undefined;
  readonly common = new CommonState(this);
  private journal: JournalFile | undefined;
  private lastEntry = 0;
  private snapshotAt = JOURNAL_LIMIT;
  private group: Group | undefined;
  private depth = 0;
  private changes = 0;

  private constructor(
    private readonly folder: string,
    private readonly database: Database,
  ) {
    super();
  }

  /** A store that is damaged or newer is left as it is, and gives an empty one that refuses all writes. */
  static async open(folder: string): Promise<Store> {
    try {
      return await Store.load(makePrivateFolder(folder));
    } catch (error) {
      const store = new Store(folder, await Database.open());
      store.migrateFrom(0);
      store.problem = `Nothing can run, because the store in ${folder} can't be opened: ${messageOf(error)}. It was left as it is.`;
      return store;
    }
  }

  private static async load(folder: string): Promise<Store> {
    const snapshot = readSnapshot(join(folder, 'snapshot'));
    const journal = readIfPresent(join(folder, 'journal')) ?? Buffer.alloc(0);
    if (!snapshot && journal.length > 0) throw new StoreError('its snapshot is missing');
    const database = await Database.open(snapshot?.database);
    database.run('BEGIN');
    const { last, length } = replayJournal(journal, snapshot?.lastEntry ?? 0, ({ sql, steps }) => {
      for (const [statement, ...parameters] of steps) database.run(sql[statement]!, parameters);
    });
    database.run('COMMIT');
    const store = new Store(folder, database);
    store.lastEntry = last;
    store.snapshotAt = Math.max(JOURNAL_LIMIT, (snapshot?.database.length ?? 0) / 2);
    if (snapshot?.format !== FORMAT_VERSION) {
      store.migrateFrom(snapshot?.format ?? 0);
      store.saveSnapshot();
    }
    store.journal = new JournalFile(join(folder, 'journal'), length);
    return store;
  }

  get writable(): boolean {
    return this.journal?.torn === false;
  }

  /** Runs `work` now. All that it writes is kept, or none of it. Calls may nest. */
  write<Result>(work: () => Result): Promise<Result> {
    if (!this.writable) return Promise.reject(new StoreError(this.problem ?? 'The engine is stopping'));
    const group = (this.group ??= this.begin());
    const before = this.changes;
    this.depth++;
    try {
      const result = work();
      return group.stored.promise.then(() => result);
    } catch (error) {
      if (this.depth > 1) throw error;
      if (this.changes > before) this.rollBack(group, error);
      return Promise.reject(error);
    } finally {
      this.depth--;
    }
  }

  /** Resolves once all that was written so far is on disk, or with false if some of it was undone. */
  async synced(): Promise<boolean> {
    return (
      this.group?.stored.promise.then(
        () => true,
        () => false,
      ) ?? true
    );
  }

  /** For a write that nobody waits on, and that can be done without. A failure still shows as `problem`. */
  writeSoon(work: () => void): void {
    this.write(work).catch(() => undefined);
  }

  /** Counts a change, which may be made later, towards the open transaction. */
  willChange(): { entry: JournalEntry } {
    if (this.depth === 0 || !this.group) throw new Error('The store can only be changed inside write()');
    this.changes++;
    return this.group;
  }

  /** Only inside `write`. The statement is replayed, so it must not read the time or a random number. */
  change(sql: string, ...parameters: SqlValue[]): void {
    const { entry } = this.willChange();
    if (parameters.some((value) => typeof value === 'number' && !Number.isFinite(value))) {
      throw new Error(`Only finite numbers can be stored: ${sql}`);
    }
    this.database.run(sql, parameters);
    const index = entry.sql.indexOf(sql);
    entry.steps.push([index >= 0 ? index : entry.sql.push(sql) - 1, ...parameters]);
  }

  rows<Row extends SqlValue[]>(sql: string, ...parameters: SqlValue[]): Row[] {
    return this.database.rows<Row>(sql, parameters);
  }

  /** The first column of the first row. */
  value<Value extends SqlValue>(sql: string, ...parameters: SqlValue[]): Value | undefined {
    return this.database.rows<[Value]>(sql, parameters)[0]?.[0];
  }

  close(): void {
    if (this.group) this.commit(this.group);
    if (this.journal && this.journal.length > JOURNAL_LIMIT_ON_CLOSE) this.compact(this.journal);
    this.journal?.close();
    this.journal = undefined;
    this.database.close();
  }

  private begin(): Group {
    this.database.run('BEGIN');
    const group: Group = { entry: { sql: [], steps: [] }, stored: deferred() };
    // What arrived while the first writes were made gets a turn to join them.
    setImmediate(() => setImmediate(() => this.commit(group)));
    return group;
  }

  private commit(group: Group): void {
    if (group !== this.group) return;
    this.writeSoon(() => this.emit('committing'));
    if (group !== this.group) return;
    const journal = this.journal!;
    if (group.entry.steps.length > 0) {
      try {
        journal.append(encodeEntry(this.lastEntry + 1, group.entry));
      } catch (error) {
        const advice = journal.torn ? ' Restart Unprompted once that is mended.' : '';
        this.setProblem(
          `Events are refused, because ${this.folder} can't be written: ${messageOf(error)}.${advice}`,
        );
        return this.rollBack(group, new StoreError(this.problem));
      }
      this.lastEntry++;
      this.setProblem(undefined);
    }
    this.group = undefined;
    this.database.run('COMMIT');
    group.stored.resolve();
    if (journal.length > this.snapshotAt) this.compact(journal);
  }

  private rollBack(group: Group, error: unknown): void {
    this.group = undefined;
    this.database.run('ROLLBACK');
    group.stored.reject(error);
    this.emit('rolledBack');
  }

  private compact(journal: JournalFile): void {
    try {
      this.saveSnapshot();
      journal.cutTo(0);
    } catch {
      // The journal still holds everything, so this can wait for more room.
      this.snapshotAt = journal.length + JOURNAL_LIMIT;
    }
  }

  private saveSnapshot(): void {
    const database = this.database.export();
    writeSnapshot(join(this.folder, 'snapshot'), {
      format: FORMAT_VERSION,
      lastEntry: this.lastEntry,
      database,
    });
    this.snapshotAt = Math.max(JOURNAL_LIMIT, database.length / 2);
  }

  private migrateFrom(format: number): void {
    for (const migration of MIGRATIONS.slice(format)) this.database.runScript(migration);
  }

  private setProblem(problem: string | undefined): void {
    if (problem === this.problem) return;
    this.problem = problem;
    this.emit('problemChanged');
  }
}
