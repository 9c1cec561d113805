import type { Run } from '../../../src/schema/run.ts';

/** Of the runs before the one that was opened: how many show at first, and how many more on request. */
export const FIRST_SHOWN = 2;
export const MORE_SHOWN = 10;
/** Up to this many runs after the one that was opened show with it. */
export const RECENT = 30;

export interface ThreadView {
  /** Oldest first, with none left out between them. */
  runs: Run[];
  hasEarlier: boolean;
  /** The thread's newest run, if that is too far on to show. */
  newest?: Run;
}

/** Both lists are newest first: runs up to the one numbered `anchor`, and the thread's newest. */
export function threadView(anchor: number, earlier: number, upToAnchor: Run[], newest: Run[]): ThreadView {
  const later = newest.filter(({ number }) => number > anchor);
  const tooFar = later.length > RECENT;
  return {
    runs: [...(tooFar ? [] : later), ...upToAnchor.slice(0, earlier + 1)].toReversed(),
    hasEarlier: upToAnchor.length > earlier + 1,
    newest: tooFar ? later[0] : undefined,
  };
}
