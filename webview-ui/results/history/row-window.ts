/** The arithmetic of a list that draws only the rows in view. All rows have one height. */
export const ROW_HEIGHT = 46;
const SPARE_ROWS = 8;

export interface Viewport {
  top: number;
  height: number;
}

/** `end` is past the last row to draw. */
export function rowsInView({ top, height }: Viewport, count: number): { start: number; end: number } {
  const end = Math.min(count, Math.ceil((top + height) / ROW_HEIGHT) + SPARE_ROWS);
  return { start: Math.min(end, Math.max(0, Math.floor(top / ROW_HEIGHT) - SPARE_ROWS)), end };
}

/** The nearest scroll position at which all of this row shows. */
export function topShowing(row: number, { top, height }: Viewport): number {
  return Math.min(row * ROW_HEIGHT, Math.max(top, (row + 1) * ROW_HEIGHT - height));
}

/** Where a key moves to among `count` items, `page` at a time for the page keys; undefined for other keys. */
export function moveByKey(key: string, from: number, count: number, page: number): number | undefined {
  const steps: Record<string, number> = {
    ArrowUp: -1,
    ArrowDown: 1,
    PageUp: -page,
    PageDown: page,
    Home: -count,
    End: count,
  };
  return key in steps ? Math.max(0, Math.min(count - 1, from + steps[key]!)) : undefined;
}
