import { inert, tint, type Colour } from './output.ts';

export type Cell = string | [text: string, colour: Colour | undefined];

const GAP = '  ';
const NARROWEST_LAST = 20;
/** Printable text in which each character takes one column. Most is, and then needs no cleaning or measuring. */
const PLAIN = /^[ -~\u00A1-\u02FF\u2013-\u2026\u20AC]*$/;

function cleaned(cell: Cell): { text: string; colour: Colour | undefined; isPlain: boolean } {
  const given = typeof cell === 'string' ? cell : cell[0];
  const isTidy = PLAIN.test(given) && !given.includes('  ');
  const text = (isTidy ? given : inert(given).replaceAll(/\s+/g, ' ')).trim();
  return {
    text,
    colour: typeof cell === 'string' ? undefined : cell[1],
    isPlain: isTidy || PLAIN.test(text),
  };
}

/** Aligned lines. In a terminal the last column is cut to fit; a pipe gets all of it. */
export async function table(headings: string[], body: Cell[][], ifEmpty?: string): Promise<string[]> {
  if (body.length === 0 && ifEmpty) return [ifEmpty];
  const rows = [headings.map((heading): Cell => [heading.toUpperCase(), 'dim']), ...body].map((row) =>
    row.map(cleaned),
  );
  // Measuring wide characters takes tables that are slow to load.
  const measure = rows.every((row) => row.every(({ isPlain }) => isPlain))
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
          ? tint(colour, text) + ' '.repeat(widths[column]! - widthOf(text))
          : tint(colour, cut(text)),
      )
      .join(GAP)
      .trimEnd(),
  );
}
