import type { Run } from '../../../src/schema/run.ts';
import { durationOf, formatNumber, roughDuration } from '../text/format.ts';

export interface Series {
  title: string;
  /** Bars start at zero. A line spans its own range, so that a small move in a price shows. */
  shape: 'bars' | 'line';
  /** Oldest first. */
  points: { run: Run; value: number }[];
  format(value: number): string;
}

const MEASURES: (Omit<Series, 'points'> & { read(run: Run): number | null })[] = [
  { title: 'Watched value', shape: 'line', read: (run) => run.watched, format: formatNumber },
  { title: 'Duration', shape: 'bars', read: durationOf, format: roughDuration },
  { title: 'Tokens', shape: 'bars', read: (run) => run.tokens, format: formatNumber },
];

/** The charts that these runs, newest first, have at least two values for. */
export function seriesOf(runs: Run[]): Series[] {
  // Two automations watch different things, which don't belong on one line.
  const mixed = new Set(runs.map(({ key }) => key)).size > 1;
  return MEASURES.filter(({ shape }) => !(mixed && shape === 'line'))
    .map(({ read, ...measure }) => ({
      ...measure,
      points: runs.toReversed().flatMap((run) => {
        const value = read(run);
        return value === null ? [] : [{ run, value }];
      }),
    }))
    .filter(({ points }) => points.length > 1);
}

/** Each point's height, from 0 to 1. */
export function heightsOf({ shape, points }: Series): number[] {
  const values = points.map(({ value }) => value);
  const low = shape === 'bars' ? 0 : Math.min(...values);
  const range = Math.max(...values) - low;
  return values.map((value) => (range > 0 ? (value - low) / range : shape === 'bars' ? 0 : 0.5));
}
