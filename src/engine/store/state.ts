import type { Store } from './store.ts';

/** The owner of state that belongs to no automation. */
export const ENGINE = 'engine';

/** Sorts after any character that can follow a prefix. */
const LAST_CHARACTER = '\u{10FFFF}';

const parse = <Value>(json: string | undefined): Value | undefined =>
  json === undefined ? undefined : (JSON.parse(json) as Value);

/** Inside `store.write`: removes all areas of an owner's state. */
export function forgetState(store: Store, owner: string): void {
  store.change('DELETE FROM state WHERE owner = ?', owner);
  store.common.cleared(owner, '');
}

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
    return parse<Value>(json);
  }

  /** As `get`, for a small value that is asked of every automation. */
  getCommon<Value>(name: string): Value | undefined {
    return parse<Value>(this.store.common.get(this.owner, this.prefix + name));
  }

  set(name: string, value: NonNullable<unknown> | null): void {
    const row = [this.owner, this.prefix + name, JSON.stringify(value)] as const;
    this.store.change('INSERT OR REPLACE INTO state VALUES (?, ?, ?)', ...row);
    this.store.common.changed(...row);
  }

  delete(name: string): void {
    this.store.change('DELETE FROM state WHERE owner = ? AND name = ?', this.owner, this.prefix + name);
    this.store.common.changed(this.owner, this.prefix + name, undefined);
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
    this.store.common.cleared(this.owner, this.prefix + start);
  }

  private range(start: string): [string, string, string] {
    return [this.owner, this.prefix + start, this.prefix + start + LAST_CHARACTER];
  }
}
