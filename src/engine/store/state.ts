import type { Store } from './store.ts';

/** The owner of state that belongs to no automation. */
export const ENGINE = 'engine';

/** Sorts after any character that can follow a prefix. */
const LAST_CHARACTER = '\u{10FFFF}';

/**
 * Named JSON values in one area of an owner's state. The owner is an automation's key, and its state
 * goes when it is deleted. Changes belong inside `store.write`.
 */
export class State {
  private readonly prefix: string;

  constructor(
    private readonly store: Store,
    private readonly owner: string,
    area: string,
  ) {
    this.prefix = `${area}/`;
  }

  get<Value>(name: string): Value | undefined {
    const json = this.store.value<string>(
      'SELECT value FROM state WHERE owner = ? AND name = ?',
      this.owner,
      this.prefix + name,
    );
    return json === undefined ? undefined : (JSON.parse(json) as Value);
  }

  set(name: string, value: NonNullable<unknown> | null): void {
    this.store.change(
      'INSERT OR REPLACE INTO state VALUES (?, ?, ?)',
      this.owner,
      this.prefix + name,
      JSON.stringify(value),
    );
  }

  delete(name: string): void {
    this.store.change('DELETE FROM state WHERE owner = ? AND name = ?', this.owner, this.prefix + name);
  }

  /** The values whose names start with `start`, in name order, each with the rest of its name. */
  entries<Value>(start = ''): [string, Value][] {
    return this.store
      .rows<[string, string]>(
        'SELECT name, value FROM state WHERE owner = ? AND name >= ? AND name < ?',
        ...this.range(start),
      )
      .map(([name, json]) => [name.slice(this.prefix.length + start.length), JSON.parse(json) as Value]);
  }

  clear(start = ''): void {
    this.store.change('DELETE FROM state WHERE owner = ? AND name >= ? AND name < ?', ...this.range(start));
  }

  private range(start: string): [string, string, string] {
    return [this.owner, this.prefix + start, this.prefix + start + LAST_CHARACTER];
  }
}
