import { inert, paint, type Colour } from './output.ts';

export type Cell = string | [text: string, colour: Colour | undefined];

const GAP = '  ';
const NARROWEST_LAST = 20;
/** Text in which each character takes one column. */
const PLAIN = /^[ -\u02FF\u2013-\u2026\u20AC]*$/;

/** Aligned lines. In a terminal the last column is cut to fit; a pipe gets all of it. */
export async function table(headings: string[], body: Cell[][]): Promise<string[]> {
  const rows = [headings.map((heading): Cell => [heading.toUpperCase(), 'dim']), ...body].map((row) =>
    row.map((cell) => {
      const [text, colour] = typeof cell === 'string' ? [cell] : cell;
      return { text: inert(text).replaceAll(/\s+/g, ' ').trim(), colour };
    }),
  );
  // Measuring wide characters takes tables that are slow to load.
  const measure = rows.flat().every(({ text }) => PLAIN.test(text))
    ? undefined
    : (await import('string-width')).default;
  const widthOf = (text: string): number => (measure && !PLAIN.test(text) ? measure(text) : text.length);
  const widths = headings
    .slice(0, -1)
    .map((_, column) => rows.reduce((widest, row) => Math.max(widest, widthOf(row[column]!.text)), 0));
  const used = widths.reduce((sum, width) => sum + width + GAP.length, 0);
  const room = process.stdout.isTTY ? Math.max(NARROWEST_LAST, process.stdout.columns - used) : Infinity;

  function cut(text: string): string {
    if (widthOf(text) <= room) return text;
    const characters = Array.from(text.slice(0, room * 2)).slice(0, room - 1);
    while (widthOf(characters.join('')) >= room) characters.pop();
    return `${characters.join('')}…`;
  }

  return rows.map((row) =>
    row
      .map(({ text, colour }, column) =>
        column < widths.length
          ? paint(colour, text) + ' '.repeat(widths[column]! - widthOf(text))
          : paint(colour, cut(text)),
      )
      .join(GAP)
      .trimEnd(),
  );
}
