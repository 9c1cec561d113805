import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import initSqlJs, { type Database as SqlDatabase, type SqlJsStatic, type Statement } from 'sql.js';
import { bundled } from '../../schema/build.ts';
import type { SqlValue } from './journal.ts';

let sqlite: Promise<SqlJsStatic> | undefined;

function loadSqlite(): Promise<SqlJsStatic> {
  const wasm = bundled
    ? new URL('sql-wasm.wasm', import.meta.url)
    : createRequire(import.meta.url).resolve('sql.js/dist/sql-wasm.wasm');
  return initSqlJs({ wasmBinary: readFileSync(wasm) as unknown as ArrayBuffer });
}

/** SQLite in memory, with each statement prepared once. */
export class Database {
  private readonly statements = new Map<string, Statement>();

  private constructor(private readonly sql: SqlDatabase) {
    this.configure();
  }

  static async open(bytes?: Uint8Array): Promise<Database> {
    const { Database: Sql } = await (sqlite ??= loadSqlite());
    return new Database(new Sql(bytes));
  }

  run(sql: string, parameters: SqlValue[] = []): void {
    this.prepared(sql).run(parameters);
  }

  runScript(sql: string): void {
    this.sql.exec(sql);
  }

  rows<Row extends SqlValue[]>(sql: string, parameters: SqlValue[] = []): Row[] {
    const statement = this.prepared(sql);
    const rows: Row[] = [];
    statement.bind(parameters);
    while (statement.step()) rows.push(statement.get() as Row);
    statement.reset();
    return rows;
  }

  /** Exporting reopens the database, which drops its statements and settings. */
  export(): Uint8Array {
    this.statements.clear();
    const bytes = this.sql.export();
    this.configure();
    return bytes;
  }

  close(): void {
    this.sql.close();
  }

  // Durability comes from our journal, so SQLite's file handling is only overhead.
  private configure(): void {
    this.sql.exec(
      'PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA locking_mode = EXCLUSIVE; PRAGMA temp_store = MEMORY',
    );
  }

  private prepared(sql: string): Statement {
    let statement = this.statements.get(sql);
    if (!statement) this.statements.set(sql, (statement = this.sql.prepare(sql)));
    return statement;
  }
}
