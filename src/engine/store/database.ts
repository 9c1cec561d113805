import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import initSqlJs, { type Database as SqlDatabase, type SqlJsStatic, type Statement } from 'sql.js';
import { bundled } from '../../schema/build.ts';
import { setFlagInOwnProcess } from '../v8-flags.ts';
import type { SqlValue } from './journal.ts';

let sqlite: Promise<SqlJsStatic> | undefined;

function loadSqlite(): Promise<SqlJsStatic> {
  // Optimising SQLite's code would keep 20 MB for good, and gain little.
  setFlagInOwnProcess('--liftoff-only');
  const wasm = bundled
    ? new URL('sql-wasm.wasm', import.meta.url)
    : createRequire(import.meta.url).resolve('sql.js/dist/sql-wasm.wasm');
  return initSqlJs({ wasmBinary: readFileSync(wasm) as unknown as ArrayBuffer });
}

/** sql.js encodes a string a character at a time, so a long one is bound as bytes and cast back. */
const isLong = (value: SqlValue): value is string => typeof value === 'string' && value.length > 128;

function castingToText(sql: string, positions: number): string {
  let position = 0;
  return sql.replaceAll('?', () => ((positions >> position++) & 1 ? 'CAST(? AS TEXT)' : '?'));
}

/** SQLite in memory, with each statement prepared once. */
export class Database {
  private readonly statements = new Map<string, Statement[]>();

  private constructor(private readonly sql: SqlDatabase) {
    this.configure();
  }

  static async open(bytes?: Uint8Array): Promise<Database> {
    const { Database: Sql } = await (sqlite ??= loadSqlite());
    return new Database(new Sql(bytes));
  }

  run(sql: string, parameters: SqlValue[] = []): void {
    const long = parameters.reduce<number>(
      (bits, value, index) => (isLong(value) ? bits | (1 << index) : bits),
      0,
    );
    this.prepared(sql, long).run(
      long ? parameters.map((value) => (isLong(value) ? Buffer.from(value) : value)) : parameters,
    );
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

  /** `long` has a bit for each parameter that is bound as bytes. */
  private prepared(sql: string, long = 0): Statement {
    let variants = this.statements.get(sql);
    if (!variants) this.statements.set(sql, (variants = []));
    return (variants[long] ??= this.sql.prepare(castingToText(sql, long)));
  }
}
