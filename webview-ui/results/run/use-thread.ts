import { useRef, useState } from 'preact/hooks';
import { codeOf, messageOf } from '../../../src/schema/errors.ts';
import type { Run } from '../../../src/schema/run.ts';
import type { ResultsPage } from '../../../src/schema/webview/results.ts';
import { usePageCalls } from '../../controls/index.ts';
import { useReloading } from '../hooks.ts';
import { host } from './host.ts';
import { FIRST_SHOWN, MORE_SHOWN, RECENT, threadView, type ThreadView } from './thread-view.ts';

export interface Thread extends ThreadView {
  name?: string;
  error?: string;
  showEarlier(): void;
}

/** The runs of the thread that this run is in, kept up to date. */
export function useThread(runId: string): Thread {
  const [view, setView] = useState<Omit<Thread, 'showEarlier'>>({ runs: [], hasEarlier: false });
  const state = useRef<{ anchor?: Run; name?: string; earlier: number }>({ earlier: FIRST_SHOWN }).current;

  async function load(): Promise<ThreadView> {
    if (!state.anchor) ({ run: state.anchor, name: state.name } = await host.getRun(runId));
    const { key: automation, thread, number } = state.anchor;
    const [upToAnchor, newest] = await Promise.all([
      host.history({ automation, thread, before: number + 1, limit: state.earlier + 2 }),
      host.history({ automation, thread, limit: RECENT + 1 }),
    ]);
    return threadView(number, state.earlier, upToAnchor, newest);
  }

  const reload = useReloading(runId, async (signal) => {
    const loaded = await load().catch((error: unknown) =>
      codeOf(error) === 'usage' ? { runs: [] } : { error: messageOf(error) },
    );
    if (!signal.aborted)
      setView((now) => ({ ...now, error: undefined, name: state.name ?? 'Run', ...loaded }));
  });

  usePageCalls<ResultsPage>({
    runsChanged(changed, more) {
      if (more || changed.some(({ thread }) => thread === state.anchor?.thread)) reload();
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
