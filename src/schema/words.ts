/** `a`, `a or b`, `a, b or c`. */
export function listOf(items: readonly string[], joiner: 'and' | 'or'): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${joiner} ${items.at(-1)}`;
}

/** On one line, and cut to `longest` characters. */
export function shorten(text: string, longest = 60): string {
  const letters = [
    ...text
      .trimStart()
      .slice(0, longest * 8)
      .replace(/\s+/g, ' ')
      .trimEnd(),
  ];
  if (letters.length <= longest) return letters.join('');
  return `${letters
    .slice(0, longest - 1)
    .join('')
    .trimEnd()}…`;
}

export const quoted = (text: string): string => `"${shorten(text)}"`;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
