import type { Store } from './store.ts';

/**
 * A copy in memory of the few values that are asked of every automation, at each start and listing.
 * One query for each name replaces a thousand.
 */
export class CommonState {
  /** JSON by name, then by owner. */
  private readonly byName = new Map<string, Map<string, string>>();

  constructor(private readonly store: Store) {
    store.on('rolledBack', () => this.byName.clear());
  }

  get(owner: string, name: string): string | undefined {
    let values = this.byName.get(name);
    if (!values) {
      const all = this.store.value<string>(
        'SELECT json_group_array(json_array(owner, value)) FROM state WHERE name = ?',
        name,
      );
      this.byName.set(name, (values = new Map(JSON.parse(all!))));
    }
    return values.get(owner);
  }

  changed(owner: string, name: string, json: string | undefined): void {
    if (json === undefined) this.byName.get(name)?.delete(owner);
    else this.byName.get(name)?.set(owner, json);
  }

  cleared(owner: string, prefix: string): void {
    for (const [name, values] of this.byName) if (name.startsWith(prefix)) values.delete(owner);
  }
}
