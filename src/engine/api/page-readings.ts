import { randomUUID } from 'node:crypto';
import { offline } from '../../schema/rpc/calls.ts';
import { isOver, type RunDetail } from '../../schema/run.ts';
import { KB } from '../../schema/units.ts';
import { deferred } from '../deferred.ts';
import { OUTPUT_LIMIT } from '../queue/transcript.ts';
import type { Services } from '../services.ts';
import { sendEntries } from './updates.ts';

const PART = 256 * KB;
const START_ON_PAGE = 16 * KB;

/** A result longer than a transcript keeps is not one that the page shows already. */
function cutForPage(detail: RunDetail): RunDetail {
  const { result } = detail.run;
  if (typeof result !== 'string' || result.length <= OUTPUT_LIMIT) return detail;
  return { ...detail, run: { ...detail.run, result: result.slice(0, START_ON_PAGE), result_cut: true } };
}

interface Reading {
  unread: string;
  /** While more can come. */
  stopFollowing?: () => void;
  wake?: () => void;
}

/** The runs that one client's pages are reading. */
export class PageReadings {
  private readonly readings = new Map<string, Reading>();

  constructor(
    private readonly services: Services,
    signal: AbortSignal,
  ) {
    signal.addEventListener('abort', () => this.readings.forEach((_, id) => this.close(id)));
  }

  open(detail: RunDetail): string {
    const id = randomUUID();
    const reading: Reading = { unread: `${JSON.stringify(cutForPage(detail))}\n` };
    this.readings.set(id, reading);
    if (isOver(detail.run)) return id;
    reading.stopFollowing = sendEntries(this.services, detail.run.id, (entries) => {
      reading.unread += `${JSON.stringify(entries)}\n`;
      reading.wake?.();
    });
    return id;
  }

  async read(id: string): Promise<string | null> {
    const reading = this.readings.get(id);
    if (reading?.stopFollowing && !reading.unread) {
      const { promise, resolve } = deferred();
      reading.wake = resolve;
      await promise;
    }
    // Its engine has gone, or is going.
    if (!reading || !this.readings.has(id)) throw offline();
    const part = reading.unread.slice(0, PART);
    reading.unread = reading.unread.slice(PART);
    return part || null;
  }

  close(id: string): void {
    const reading = this.readings.get(id);
    this.readings.delete(id);
    reading?.stopFollowing?.();
    reading?.wake?.();
  }
}
