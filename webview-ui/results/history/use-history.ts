import { useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../src/schema/errors.ts';
import type { HistoryQuery } from '../../../src/schema/rpc/runs.ts';
import type { HistoryHost, NamedRun, ResultsPage } from '../../../src/schema/webview/results.ts';
import { hostCalls, usePageCalls } from '../../controls/index.ts';
import { useReloading } from '../hooks.ts';

export const host = hostCalls<HistoryHost>();

const FIRST_PAGE = 100;
const LATER_PAGE = 500;

interface Loaded {
  /** The query that these runs answer, as JSON. */
  query?: string;
  runs: NamedRun[];
  /** There are no older ones. */
  complete: boolean;
  error?: string;
}

export interface History extends Loaded {
  loadOlder(): void;
  /** While the user reads further down, new runs wait, so that the rows don't move. */
  setAtTop(atTop: boolean): void;
}

let unfiltered: Promise<NamedRun[]> | undefined;

/** So that the first rows are on their way while the page is set up. */
export function askAhead(): void {
  unfiltered = host.history({ limit: FIRST_PAGE });
}

function firstPage(query: Omit<HistoryQuery, 'limit'>): Promise<NamedRun[]> {
  const asked = JSON.stringify(query) === '{}' ? unfiltered : undefined;
  unfiltered = undefined;
  return asked ?? host.history({ ...query, limit: FIRST_PAGE });
}

export function useHistory(query: Omit<HistoryQuery, 'limit'>): History {
  const key = JSON.stringify(query);
  const [loaded, setLoaded] = useState<Loaded>({ runs: [], complete: false });
  const state = useRef({ atTop: true, stale: false, askedBefore: 0 }).current;

  const reload = useReloading(key, async (signal) => {
    state.stale = false;
    const page = await firstPage(query).then(
      (runs) => ({ runs, complete: runs.length < FIRST_PAGE }),
      (error: unknown) => ({ runs: [], complete: true, error: messageOf(error) }),
    );
    if (signal.aborted) return;
    if (!state.atTop && loaded.query === key) return void (state.stale = true);
    state.askedBefore = 0;
    setLoaded({ query: key, ...page });
  });

  usePageCalls<ResultsPage>({
    runsChanged(changed) {
      if (state.atTop) return reload();
      state.stale = true;
      const byNumber = new Map(changed.map((run) => [run.number, run]));
      setLoaded((now) => ({
        ...now,
        runs: now.runs.map((run) =>
          byNumber.has(run.number) ? { ...run, ...byNumber.get(run.number) } : run,
        ),
      }));
    },
  });

  async function loadOlder(): Promise<void> {
    const before = loaded.runs.at(-1)?.number;
    if (loaded.complete || loaded.query !== key || before === undefined || before === state.askedBefore)
      return;
    state.askedBefore = before;
    try {
      const older = await host.history({ ...query, before, limit: LATER_PAGE });
      setLoaded((now) =>
        now.query === key && now.runs.at(-1)?.number === before
          ? { query: key, runs: [...now.runs, ...older], complete: older.length < LATER_PAGE }
          : now,
      );
    } catch (error) {
      state.askedBefore = 0;
      setLoaded((now) => ({ ...now, error: messageOf(error) }));
    }
  }

  return {
    ...loaded,
    loadOlder: () => void loadOlder(),
    setAtTop(atTop) {
      state.atTop = atTop;
      if (atTop && state.stale) reload();
    },
  };
}
