import { diffArrays } from 'diff';

/** Comparing takes time by the square of this. Past it, lines are only looked up in the other text. */
const MOST_EDITS = 1000;

export interface Difference {
  /** `- ` and `+ ` lines, each change between its unchanged neighbours. */
  diff: string;
  added: string[];
  removed: string[];
}

interface Stretch {
  value: string[];
  added?: boolean;
  removed?: boolean;
}

const linesOf = (text: string): string[] => text.split('\n').filter((line) => line.trim() !== '');

function roughly(before: string[], after: string[]): Stretch[] {
  const [had, has] = [new Set(before), new Set(after)];
  return [
    { removed: true, value: before.filter((line) => !has.has(line)) },
    { added: true, value: after.filter((line) => !had.has(line)) },
  ];
}

export function differenceOf(beforeText: string, afterText: string): Difference {
  const [before, after] = [linesOf(beforeText), linesOf(afterText)];
  const stretches: Stretch[] =
    diffArrays(before, after, { maxEditLength: MOST_EDITS }) ?? roughly(before, after);
  const shown = stretches.flatMap(({ value, added, removed }, index) => {
    if (added || removed) return value.map((line) => `${added ? '+' : '-'} ${line}`);
    const head = index > 0 ? value.slice(0, 1) : [];
    const tail = index < stretches.length - 1 ? value.slice(head.length).slice(-1) : [];
    const gap = head.length + tail.length === 2 && value.length > 2 ? ['…'] : [];
    return [...head, ...gap, ...tail].map((line) => `  ${line}`);
  });
  const linesThatWere = (kind: 'added' | 'removed'): string[] =>
    stretches.flatMap((stretch) => (stretch[kind] ? stretch.value : []));
  return { diff: shown.join('\n'), added: linesThatWere('added'), removed: linesThatWere('removed') };
}
