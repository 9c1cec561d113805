import { useLayoutEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../src/schema/errors.ts';
import { isOver, type Run, type RunDetail } from '../../../src/schema/run.ts';
import type { ResultsPage } from '../../../src/schema/webview/results.ts';
import { usePageCalls } from '../../controls/index.ts';
import { host } from './host.ts';

/** A run's event, transcript and whole result: streamed while it runs, and read again once it is over. */
export function useDetail(run: Run): { detail?: RunDetail; error?: string } {
  const [loaded, setLoaded] = useState<{ detail?: RunDetail; error?: string }>({});
  const over = isOver(run);

  usePageCalls<ResultsPage>({
    followed(detail) {
      if (detail.run.id === run.id && !over) setLoaded({ detail });
    },
    entries(runId, entries) {
      if (runId !== run.id || over) return;
      setLoaded(({ detail }) => ({
        detail: detail && { ...detail, entries: [...detail.entries, ...entries] },
      }));
    },
  });

  useLayoutEffect(() => {
    let wanted = true;
    const fail = (error: unknown): void =>
      void (wanted && setLoaded((now) => ({ ...now, error: messageOf(error) })));
    if (over) host.getRun(run.id).then((detail) => wanted && setLoaded({ detail }), fail);
    else host.follow(run.id).catch(fail);
    return () => {
      wanted = false;
      if (!over) void host.unfollow(run.id);
    };
  }, [run.id, over, run.count]);

  return loaded;
}
