export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const KB = 1024;
export const MB = 1024 * KB;
export const GB = 1024 * MB;

const DURATION_UNITS: Record<string, number> = { d: DAY, h: HOUR, m: MINUTE, s: SECOND, ms: 1 };
const SIZE_UNITS: Record<string, number> = { GB, MB, KB, B: 1 };

/** Milliseconds in text such as `1h 30m`, or undefined if it is not a duration. */
export function parseDuration(text: string): number | undefined {
  const part = /\s*(\d+(?:\.\d+)?)\s*(ms|[dhms])\s*/giy;
  const parts = [...text.matchAll(part)];
  if (parts.length === 0 || parts.map(([whole]) => whole).join('') !== text) return undefined;
  return Math.round(
    parts.reduce((sum, [, n, unit]) => sum + Number(n) * DURATION_UNITS[unit!.toLowerCase()]!, 0),
  );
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
  const match = /^(\d+(?:\.\d+)?)\s*([GMK]?B)$/i.exec(text.trim());
  return match ? Math.round(Number(match[1]) * SIZE_UNITS[match[2]!.toUpperCase()]!) : undefined;
}

export function formatSize(bytes: number): string {
  const [unit, length] = Object.entries(SIZE_UNITS).find(([, size]) => bytes >= size) ?? ['B', 1];
  return `${Number((bytes / length).toFixed(1))} ${unit}`;
}
