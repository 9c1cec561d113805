import { useRef, useState } from 'preact/hooks';
import { codeOf, messageOf } from '../../../src/schema/errors.ts';
import type { Anchor, ResultsPage } from '../../../src/schema/webview/results.ts';
import { usePageCalls } from '../../controls/index.ts';
import { useReloading } from '../hooks.ts';
import { host } from './host.ts';
import { FIRST_SHOWN, MORE_SHOWN, RECENT, threadView, type ThreadView } from './thread-view.ts';

export interface Thread extends ThreadView {
  loaded: boolean;
  error?: string;
  showEarlier(): void;
}

/** The runs of the thread that this run is in, kept up to date. */
export function useThread({ id, key: automation, thread, number }: Anchor): Thread {
  const [view, setView] = useState<Omit<Thread, 'showEarlier'>>({
    runs: [],
    hasEarlier: false,
    loaded: false,
  });
  const state = useRef({ earlier: FIRST_SHOWN }).current;

  async function load(): Promise<ThreadView> {
    const [upToAnchor, newest] = await Promise.all([
      host.history({ automation, thread, before: number + 1, limit: state.earlier + 2 }),
      host.history({ automation, thread, limit: RECENT + 1 }),
    ]);
    return threadView(number, state.earlier, upToAnchor, newest);
  }

  const reload = useReloading(id, async (signal) => {
    const answer = await load().catch((error: unknown) =>
      codeOf(error) === 'usage' ? { runs: [] } : { error: messageOf(error) },
    );
    if (!signal.aborted) setView((now) => ({ ...now, error: undefined, loaded: true, ...answer }));
  });

  usePageCalls<ResultsPage>({
    runsChanged(changed, more) {
      if (more || changed.some((run) => run.thread === thread)) reload();
    },
  });

  return {
    ...view,
    showEarlier() {
      state.earlier += MORE_SHOWN;
      reload();
    },
  };
}
