import { SECOND } from '../../../schema/units.ts';
import type { Cancel, Clock } from '../../clock.ts';
import { lowerFor, type LoopCounts } from '../../queue/loops.ts';

/** One file that is never quiet must not hold the others back for ever. */
const longestWait = (settle: number): number => Math.max(10 * settle, 30 * SECOND);

export interface Touch {
  /** As it was when last reported. If it differs on settling, the file is still being written. */
  fingerprint: string | undefined;
  counts: LoopCounts;
  at: number;
}

/** The paths that were touched, until the folder has been quiet for long enough. */
export class Settling {
  private readonly touched = new Map<string, Touch>();
  private cancelQuiet: Cancel | undefined;
  private cancelImpatience: Cancel | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly key: string,
    private readonly settle: number,
    private readonly onSettled: () => void,
  ) {}

  has(path: string): boolean {
    return this.touched.has(path);
  }

  touch(path: string, fingerprint: string | undefined, counts: LoopCounts): void {
    this.touched.set(path, {
      fingerprint,
      counts: lowerFor(this.key, this.touched.get(path)?.counts, counts),
      at: this.clock.now(),
    });
    this.cancelQuiet?.();
    this.cancelQuiet = this.clock.after(this.settle, () => {
      this.stop();
      this.onSettled();
    });
    this.cancelImpatience ??= this.clock.after(longestWait(this.settle), () => {
      this.cancelImpatience = undefined;
      this.onSettled();
    });
  }

  /** Whether a quiet spell, or the longest wait, is still to come. */
  get waiting(): boolean {
    return this.cancelImpatience !== undefined;
  }

  /** Takes out the paths that have settled: all of them, unless the folder never went quiet. */
  take(): Map<string, Touch> {
    const settledBy = this.cancelQuiet ? this.clock.now() - this.settle : Infinity;
    const taken = new Map([...this.touched].filter(([, { at }]) => at <= settledBy));
    for (const path of taken.keys()) this.touched.delete(path);
    return taken;
  }

  /** For a settled path that could not be passed on yet. */
  putBack(path: string, touch: Touch): void {
    if (!this.touched.has(path)) this.touched.set(path, touch);
  }

  stop(): void {
    this.cancelQuiet?.();
    this.cancelImpatience?.();
    this.cancelQuiet = this.cancelImpatience = undefined;
  }
}
