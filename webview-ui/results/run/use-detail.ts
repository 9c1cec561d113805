import { useLayoutEffect, useState } from 'preact/hooks';
import { codeOf, messageOf } from '../../../src/schema/errors.ts';
import { Lines } from '../../../src/schema/lines.ts';
import { isOver, type Entry, type Run, type RunDetail } from '../../../src/schema/run.ts';
import { host } from './host.ts';

async function read(runId: string, signal: AbortSignal, show: (detail: RunDetail) => void): Promise<void> {
  const reading = await host.openReading(runId);
  const close = (): void => void host.closeReading(reading);
  signal.addEventListener('abort', close);
  try {
    const lines = new Lines();
    let detail: RunDetail | undefined;
    for (let part; !signal.aborted && (part = await host.read(reading)) !== null;) {
      for (const line of lines.take(part)) {
        const news: unknown = JSON.parse(line);
        detail = detail
          ? { ...detail, entries: detail.entries.concat(news as Entry[]) }
          : (news as RunDetail);
        if (!signal.aborted) show(detail);
      }
    }
  } finally {
    signal.removeEventListener('abort', close);
    close();
  }
}

const NEXT_ENGINE_AFTER = 250;

/** A run's event, transcript and whole result: streamed while it runs, and read again once it is over. */
export function useDetail(run: Run): { detail?: RunDetail; error?: string } {
  const [loaded, setLoaded] = useState<{ detail?: RunDetail; error?: string }>({});

  useLayoutEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    function start(): void {
      if (signal.aborted) return;
      read(run.id, signal, (detail) => setLoaded({ detail })).catch((error: unknown) => {
        if (codeOf(error) === 'offline') setTimeout(start, NEXT_ENGINE_AFTER);
        else if (!signal.aborted) setLoaded((now) => ({ ...now, error: messageOf(error) }));
      });
    }
    start();
    return () => controller.abort();
  }, [run.id, isOver(run), run.count]);

  return loaded;
}
