/** Makes lines of text that comes in pieces. `readline` would also break at U+2028, which JSON leaves as it is. */
export class Lines {
  /** The start of a line whose end is yet to come. */
  partial = '';

  take(text: string): string[] {
    const lines = text.split('\n');
    lines[0] = this.partial + lines[0];
    this.partial = lines.pop()!;
    return lines;
  }
}
