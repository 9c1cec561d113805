/**
 * A run carries a count for each automation among its causes, itself included. One that keeps turning up
 * among its own causes is slowed, then held. An outside change has lower counts, and so is never stranded.
 */
import { MINUTE, SECOND } from '../../schema/units.ts';

export type LoopCounts = Record<string, number>;

export const LOOP = 'loop';
/** The `notBefore` of a run that only a lower count, or Run Now, can release. */
export const HELD = Number.MAX_SAFE_INTEGER;

const DELAYS = [0, 0, 0, 5 * SECOND, 30 * SECOND, 2 * MINUTE];
/** A quick command's write is usually reported after the command exits. */
const AFTERGLOW = 2 * SECOND;

export function countOf(counts: LoopCounts | undefined, key: string): number {
  return counts?.[key] ?? 0;
}

/** When a run may start whose causes hold its own automation `count` times; undefined for at once. */
export function startAfterLoop(count: number, now: number): number | undefined {
  const delay = DELAYS[count];
  if (delay === undefined) return HELD;
  return delay === 0 ? undefined : now + delay;
}

/** For a batch of changes: the counts of the one least likely to be this automation's own doing. */
export function lowerFor(key: string, a: LoopCounts | undefined, b: LoopCounts): LoopCounts {
  return a && countOf(a, key) <= countOf(b, key) ? a : b;
}

/** The runs that a file change or editor event happening now could come from. */
export class RecentRuns {
  private readonly active = new Set<LoopCounts>();
  /** For each automation and count, when a run that carried it last ended. A flood adds nothing to this. */
  private readonly ended = new Map<string, Map<number, number>>();

  constructor(private readonly now: () => number) {}

  began(counts: LoopCounts): void {
    this.active.add(counts);
  }

  left(counts: LoopCounts): void {
    if (!this.active.delete(counts)) return;
    for (const key in counts)
      this.ended.set(key, (this.ended.get(key) ?? new Map()).set(counts[key], this.now()));
  }

  /** The highest count of each automation among them. */
  inherited(): LoopCounts {
    const highest: LoopCounts = {};
    const note = (key: string, count: number): unknown =>
      (highest[key] = Math.max(countOf(highest, key), count));
    for (const counts of this.active) for (const key in counts) note(key, counts[key]!);
    for (const [key, times] of this.ended) {
      for (const [count, endedAt] of times) {
        if (Math.abs(this.now() - endedAt) <= AFTERGLOW) note(key, count);
        else times.delete(count);
      }
      if (times.size === 0) this.ended.delete(key);
    }
    return highest;
  }
}
