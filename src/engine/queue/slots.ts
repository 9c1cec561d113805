import { DEFAULT_QUEUE_SIZE } from '../../schema/defaults.ts';
import type { ConfigFile } from '../definitions/config-file.ts';

/** The places in each named queue. */
export class Slots {
  private readonly holders = new Map<object, string>();
  private readonly taken = new Map<string, number>();
  /** Runs that had stepped aside. They go before any that has not started. */
  private readonly returning = new Map<object, { queue: string; resume: () => void }>();

  constructor(private readonly config: ConfigFile) {}

  isFull(queue: string): boolean {
    const { queues } = this.config.current;
    return (
      (this.taken.get(queue) ?? 0) >= (Object.hasOwn(queues, queue) ? queues[queue]! : DEFAULT_QUEUE_SIZE)
    );
  }

  take(holder: object, queue: string): void {
    this.holders.set(holder, queue);
    this.taken.set(queue, (this.taken.get(queue) ?? 0) + 1);
  }

  /** Resolves with a slot, or without one if `signal` ends the wait. */
  takeWhenFree(holder: object, queue: string, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const resume = (): void => {
        this.returning.delete(holder);
        signal.removeEventListener('abort', resume);
        resolve();
      };
      if (signal.aborted) return resolve();
      signal.addEventListener('abort', resume);
      this.returning.set(holder, { queue, resume });
      this.admitReturning();
    });
  }

  free(holder: object): void {
    const queue = this.holders.get(holder);
    if (queue === undefined) return;
    this.holders.delete(holder);
    this.taken.set(queue, this.taken.get(queue)! - 1);
    this.admitReturning();
  }

  private admitReturning(): void {
    for (const [holder, { queue, resume }] of this.returning) {
      if (this.isFull(queue)) continue;
      this.take(holder, queue);
      resume();
    }
  }
}
