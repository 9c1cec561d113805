import type { Checked } from '../../problem.ts';

const isFence = (line: string | undefined): boolean => line?.trimEnd() === '---';

export const linesOf = (text: string): string[] => text.replace(/^\uFEFF/, '').split(/\r\n?|\n/);

/** Markdown's optional YAML, and the text after it. */
export function splitFrontMatter(text: string): Checked<{ head: string; body: string }> {
  const lines = linesOf(text);
  const first = lines.findIndex((line) => line.trim() !== '');
  const hasHead = isFence(lines[first]);
  const last = hasHead ? lines.findIndex((line, index) => index > first && isFence(line)) : -1;
  if (hasHead && last < 0) {
    const message = 'The front matter has no closing "---". Is the file cut short?';
    return { problems: [{ message, path: [], line: first + 1, column: 1 }] };
  }
  // The opening fence stays: it is valid YAML, and so the lines keep their numbers.
  const head = lines.slice(0, Math.max(last, 0)).join('\n');
  return {
    value: {
      head,
      body: lines
        .slice(last + 1)
        .join('\n')
        .trim(),
    },
  };
}
