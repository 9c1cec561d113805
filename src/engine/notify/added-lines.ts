/** The new lines of a page's `diff`. Any other text is given back as it is. */
export function addedIn(diff: string): string {
  const lines = diff.split('\n');
  if (!lines.every((line) => /^[-+ ] /.test(line))) return diff;
  return lines
    .filter((line) => line.startsWith('+'))
    .map((line) => line.slice(2))
    .join('\n');
}
