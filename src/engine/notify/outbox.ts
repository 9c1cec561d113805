import type { Notice } from '../../schema/run.ts';
import { ENGINE, State } from '../store/state.ts';
import type { Store } from '../store/store.ts';

/** For each automation, so that one's flood never pushes out another's notice. History has them all. */
const MOST_WAITING = 10;

export interface Waiting extends Notice {
  /** How many earlier notices gave way to this one. */
  replaces: number;
}

/** The notices that nobody has seen yet: in the store, with a mirror in memory. */
export class Outbox {
  private readonly state: State;
  private mirror: Map<string, Waiting[]> | undefined;
  private lastNumber = 0;

  constructor(store: Store) {
    this.state = new State(store, ENGINE, 'notices');
    store.on('rolledBack', () => (this.mirror = undefined));
  }

  /** Oldest first. */
  get all(): Waiting[] {
    return [...this.byKey.values()].flat().toSorted((a, b) => Number(a.id) - Number(b.id));
  }

  /** Inside `store.write`. */
  add(notice: Omit<Notice, 'id'>): Notice {
    const waiting = this.byKey.get(notice.key) ?? [];
    const isFull = waiting.length >= MOST_WAITING;
    const dropped = isFull ? (waiting.find(({ level }) => level === notice.level) ?? waiting[0]) : undefined;
    if (dropped) this.remove([dropped]);
    const added = { ...notice, id: String(++this.lastNumber), replaces: dropped ? dropped.replaces + 1 : 0 };
    this.byKey.set(notice.key, [...waiting.filter((other) => other !== dropped), added]);
    this.state.set(added.id, added);
    return added;
  }

  /** Inside `store.write`. */
  remove(notices: Notice[]): void {
    for (const { id, key } of notices) {
      const rest = this.byKey.get(key)?.filter((other) => other.id !== id) ?? [];
      if (rest.length > 0) this.byKey.set(key, rest);
      else this.byKey.delete(key);
      this.state.delete(id);
    }
  }

  private get byKey(): Map<string, Waiting[]> {
    if (this.mirror) return this.mirror;
    this.mirror = new Map();
    for (const [, notice] of this.state.entries<Waiting>().toSorted(([a], [b]) => Number(a) - Number(b))) {
      this.mirror.set(notice.key, [...(this.mirror.get(notice.key) ?? []), notice]);
      this.lastNumber = Math.max(this.lastNumber, Number(notice.id));
    }
    return this.mirror;
  }
}

/** As they are shown: each automation's newest says how many were left out. */
export function forShowing(waiting: Waiting[]): Notice[] {
  const leftOut = new Map<string, number>();
  for (const { key, replaces } of waiting) leftOut.set(key, (leftOut.get(key) ?? 0) + replaces);
  const newest = new Map(waiting.map(({ key, id }) => [key, id]));
  return waiting.map(({ replaces: _replaces, ...notice }) => {
    const more = newest.get(notice.key) === notice.id && leftOut.get(notice.key);
    return more ? { ...notice, title: `${notice.title} (and ${more} more in its history)` } : notice;
  });
}
