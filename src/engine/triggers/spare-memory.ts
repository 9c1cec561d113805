import { SECOND } from '../../schema/units.ts';
import type { Services } from '../services.ts';

const AFTER = 5 * SECOND;

/** The inspector is the only way to ask for this. A session within the thread opens no port. */
async function collectGarbage(): Promise<void> {
  const session = new (await import('node:inspector/promises')).Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage');
  // Disconnecting from inside the reply would deadlock.
  setImmediate(() => session.disconnect());
}

/** An idle engine makes too little garbage for V8 to ever give back what one large job took. */
export class SpareMemory {
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly services: Services) {}

  /** It pauses the engine for some tens of milliseconds, so jobs that come together share one. */
  giveBackSoon(): void {
    clearTimeout(this.timer);
    if (!this.services.signal.aborted)
      this.timer = setTimeout(() => collectGarbage().catch(this.services.report), AFTER).unref();
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
  }
}
