const ZERO_WIDTH_SPACE = '\u200b';

/**
 * A model may repeat what a run read outside. This takes its Markdown piece by piece, and parts each `](`
 * and `]:`, so that no image loads and no link hides its address. A backslash would show in code blocks.
 */
export function unlinking(): (piece: string) => string {
  let last = '';
  return (piece) => {
    const safe = (last + piece).replaceAll(/\](?=[(:])/g, `]${ZERO_WIDTH_SPACE}`).slice(last.length);
    last = piece.at(-1) ?? last;
    return safe;
  };
}
