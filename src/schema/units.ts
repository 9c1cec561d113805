export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const KB = 1024;
export const MB = 1024 * KB;
export const GB = 1024 * MB;

const DURATION_UNITS: Record<string, number> = { d: DAY, h: HOUR, m: MINUTE, s: SECOND, ms: 1 };
const SIZE_UNITS: Record<string, number> = { GB, MB, KB, B: 1 };

const DURATION_WORDS: [RegExp, number][] = [
  [/^(?:ms|msecs?|milliseconds?)$/, 1],
  [/^(?:s|secs?|seconds?)$/, SECOND],
  [/^(?:m|mins?|minutes?)$/, MINUTE],
  [/^(?:h|hrs?|hours?)$/, HOUR],
  [/^(?:d|days?)$/, DAY],
  [/^(?:w|wks?|weeks?)$/, 7 * DAY],
];
const LONGEST_DURATION = 36_500 * DAY;

/** Milliseconds in text such as `1h 30m` or `2 hours`; undefined if it is no duration, or over 100 years. */
export function parseDuration(text: string): number | undefined {
  const trimmed = text.trim().toLowerCase();
  let total = 0;
  let read = 0;
  for (const [whole, number, word] of trimmed.matchAll(
    /(\d+(?:\.\d+)?|\.\d+)\s*([a-z]+)(?:,?\s+(?:and\s+)?)?/gy,
  )) {
    total += Number(number) * (DURATION_WORDS.find(([words]) => words.test(word!))?.[1] ?? Number.NaN);
    read += whole.length;
  }
  return read > 0 && read === trimmed.length && total <= LONGEST_DURATION ? Math.round(total) : undefined;
}

export function formatDuration(milliseconds: number): string {
  let rest = Math.round(milliseconds);
  const parts: string[] = [];
  for (const [unit, length] of Object.entries(DURATION_UNITS)) {
    if (rest >= length) parts.push(`${Math.floor(rest / length)}${unit}`);
    rest %= length;
  }
  return parts.join(' ') || '0s';
}

/** Bytes in text such as `256KB`, or undefined if it is not a size. */
export function parseSize(text: string): number | undefined {
  const match = /^(\d+(?:\.\d+)?)\s*(?:([GMK])(?:i?B)?|B|bytes?)$/i.exec(text.trim());
  if (!match) return undefined;
  const bytes = Math.round(Number(match[1]) * SIZE_UNITS[`${match[2]?.toUpperCase() ?? ''}B`]!);
  return Number.isSafeInteger(bytes) ? bytes : undefined;
}

export function formatSize(bytes: number): string {
  const [unit, length] = Object.entries(SIZE_UNITS).find(([, size]) => bytes >= size) ?? ['B', 1];
  return `${Number((bytes / length).toFixed(1))} ${unit}`;
}
