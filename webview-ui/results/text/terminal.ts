/** Reads what a program printed for a terminal: its 16 colours and bold are kept, other codes dropped. */
export interface Span {
  text: string;
  /** 0 to 7, and 8 to 15 for their bright forms. */
  colour?: number;
  bold?: boolean;
}

const CODE =
  // oxlint-disable-next-line no-control-regex
  /\x1b(?:\[([0-?]*)[ -/]*([@-~]|$)|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~]?)|[\0-\b\v\f\x0e-\x1f]/g;

function restyle(style: Omit<Span, 'text'>, parameters: string): Omit<Span, 'text'> {
  let { colour, bold } = style;
  const codes = parameters.split(';').map(Number);
  for (let index = 0; index < codes.length; index++) {
    const code = codes[index]!;
    if (code === 0 || code === 38 || code === 39) colour = undefined;
    if (code === 0 || code === 1 || code === 22) bold = code === 1;
    if (code >= 30 && code <= 37) colour = code - 30;
    if (code >= 90 && code <= 97) colour = code - 82;
    // The numbers of a palette or RGB colour are not codes of their own.
    if (code === 38 || code === 48) index += codes[index + 1] === 5 ? 2 : 4;
  }
  return { colour, bold };
}

/** A progress bar redraws its line after a carriage return; only the last drawing counts. */
function lastDrawings(text: string): string {
  if (!text.includes('\r')) return text;
  return text
    .split('\n')
    .map((line) => line.split('\r').findLast((drawing) => drawing.replace(CODE, '') !== '') ?? '')
    .join('\n');
}

export function terminalSpans(printed: string): Span[] {
  const text = lastDrawings(printed);
  const spans: Span[] = [];
  let style: Omit<Span, 'text'> = {};
  let position = 0;
  for (const match of text.matchAll(CODE)) {
    if (match.index > position) spans.push({ text: text.slice(position, match.index), ...style });
    if (match[2] === 'm') style = restyle(style, match[1]!);
    position = match.index + match[0].length;
  }
  if (position < text.length) spans.push({ text: text.slice(position), ...style });
  return spans;
}

export function withoutCodes(printed: string): string {
  return lastDrawings(printed).replace(CODE, '');
}

/** The end of `text`: at most `length` characters, from the start of a line where there is one. */
export function tailOf(text: string, length: number): string {
  if (text.length <= length) return text;
  const tail = text.slice(-length);
  const lineEnd = tail.indexOf('\n');
  return lineEnd < length / 2 ? tail.slice(lineEnd + 1) : tail;
}
