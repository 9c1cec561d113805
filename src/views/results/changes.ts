import type { ResultsPage } from '../../schema/webview/results.ts';
import type { Live } from '../live.ts';
import type { Panel } from '../webview/panel.ts';

/** Tells a page of the runs that change: those of one automation, or with no key all. */
export function sendChanges<Input>(live: Live, panel: Panel<Input, ResultsPage>, key?: string): void {
  panel.own(
    live.onUpdate(({ runs, historyChanged }) => {
      const changed = runs.filter((run) => key === undefined || run.key === key);
      if (changed.length > 0 || historyChanged) panel.page.runsChanged(changed, historyChanged);
    }),
  );
}
