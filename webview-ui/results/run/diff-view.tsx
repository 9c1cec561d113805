import type { JSX } from 'preact';
import type { DiffLine } from '../text/diff-lines.ts';
import { host } from './host.ts';
import { Cut } from './parts.tsx';

const MOST_LINES = 1000;
const LONGEST_LINE = 2000;
const SIGNS: Record<DiffLine['kind'], string> = { added: '+', removed: '-', same: ' ', gap: '⋯' };

export function DiffCounts({ lines }: { lines: DiffLine[] }): JSX.Element {
  const count = (wanted: DiffLine['kind']): number => lines.filter(({ kind }) => kind === wanted).length;
  return <>{`+${count('added')} −${count('removed')}`}</>;
}

/** A change that the user is asked to approve is shown `whole`, however long. */
export function DiffView({
  lines,
  label,
  whole,
}: {
  lines: DiffLine[];
  label: string;
  whole?: boolean;
}): JSX.Element {
  const [most, longest] = whole ? [Infinity, Infinity] : [MOST_LINES, LONGEST_LINE];
  const cut = lines.length > most || lines.some(({ text }) => text.length > longest);
  const asText = (): string => lines.map(({ kind, text }) => SIGNS[kind] + text).join('\n');
  return (
    <>
      <div class="diff" role="group" aria-label={label} tabIndex={0}>
        {lines.slice(0, most).map(({ kind, text, number }, index) => (
          <div key={index} class={kind}>
            <span class="number">{number}</span>
            <span class="sign">{SIGNS[kind]}</span>
            <span class="plain">{text.slice(0, longest)}</span>
          </div>
        ))}
      </div>
      {cut && <Cut part="start" open={() => host.openText(asText(), 'diff')} />}
    </>
  );
}
