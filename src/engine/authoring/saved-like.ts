/** `text` with the line endings of `original`, so that a diff shows only what changed. */
export function savedLike(original: string, text: string): string {
  return text.replace(/(?<!\n)$/, '\n').replace(/\r?\n/g, original.includes('\r\n') ? '\r\n' : '\n');
}
