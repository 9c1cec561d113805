import { parsePatch, structuredPatch, type StructuredPatchHunk } from 'diff';

export interface DiffLine {
  /** A `gap` stands for the unchanged lines between two hunks. */
  kind: 'added' | 'removed' | 'same' | 'gap';
  text: string;
  /** In the new text; for a removed line, in the old. */
  number?: number;
}

function linesOf(hunks: StructuredPatchHunk[]): DiffLine[] {
  const lines: DiffLine[] = [];
  for (const hunk of hunks) {
    if (lines.length > 0) lines.push({ kind: 'gap', text: '' });
    let { oldStart: before, newStart: after } = hunk;
    for (const line of hunk.lines) {
      const text = line.slice(1).replace(/\r$/, '');
      if (line[0] === '+') lines.push({ kind: 'added', text, number: after++ });
      else if (line[0] === '-') lines.push({ kind: 'removed', text, number: before++ });
      else if (line[0] !== '\\') {
        lines.push({ kind: 'same', text, number: after++ });
        before++;
      }
    }
  }
  return lines;
}

export function linesOfPatch(patch: string): DiffLine[] {
  return linesOf(parsePatch(patch).flatMap(({ hunks }) => hunks));
}

export function linesBetween(before: string, after: string): DiffLine[] {
  return linesOf(structuredPatch('', '', before, after, '', '', { context: 3 }).hunks);
}
