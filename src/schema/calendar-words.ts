/** Times, days and dates as people type them. Each reader gives one spelling, or undefined. */

export const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];
export const MONTHS = [
  'January',
  'February',
  'March',
  'April',
  'May',
  'June',
  'July',
  'August',
  'September',
  'October',
  'November',
  'December',
];

const pad = (number: number | string): string => String(number).padStart(2, '0');

function indexOfName(names: string[], word: string): number {
  return word.length < 3 ? -1 : names.findIndex((name) => name.toLowerCase().startsWith(word.toLowerCase()));
}

/** `HH:MM`. */
export function readTime(text: string): string | undefined {
  const named = { noon: '12:00', midnight: '00:00' }[text.trim().toLowerCase()];
  const [, hours, minutes = '0', half] =
    /^(\d{1,2})(?:[:.h](\d{2})(?::00)?)?\s*(?:([ap])\.?m\.?)?$/i.exec(text.trim()) ?? [];
  if (hours === undefined) return typeof named === 'string' ? named : undefined;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
  const valid = Number(minutes) < 60 && (half ? Number(hours) >= 1 && Number(hours) <= 12 : hour < 24);
  return valid ? `${pad(hour)}:${pad(minutes)}` : undefined;
}

export function readMinute(text: string): string | undefined {
  const minute = /^(?:00?:|:)?(\d{1,2})$/.exec(text.trim())?.[1];
  return minute !== undefined && Number(minute) < 60 ? String(Number(minute)) : undefined;
}

/** Lower-case names, for a day, a range, `weekdays` or `weekends`. */
export function readWeekdays(text: string): string[] | undefined {
  const spelled = text.replace(/^weekdays?$/i, 'mon-fri').replace(/^weekends?$/i, 'sat-sun');
  const ends = spelled
    .split(/\s*(?:-|–|\bto\b)\s*/)
    .map((word) => indexOfName(WEEKDAYS, word.replace(/(?<=day)s$/i, '')));
  const [first = -1, last = first] = ends;
  if (first < 0 || last < 0 || ends.length > 2) return undefined;
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, step) =>
    WEEKDAYS[(first + step) % 7]!.toLowerCase(),
  );
}

export function readDayOfMonth(text: string): string | undefined {
  if (/^last$/i.test(text)) return 'last';
  const day = Number(/^(\d{1,2})(?:st|nd|rd|th|\.)?$/i.exec(text)?.[1]);
  return day >= 1 && day <= 31 ? String(day) : undefined;
}

function dateOf(year: number, month: number, day: number): string | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day
    ? date.toISOString().slice(0, 10)
    : undefined;
}

function namedMonthAndDay(text: string): [month: number, day: number] | undefined {
  const word = /^(?:\d{1,2}(?:st|nd|rd|th|\.)?[ -]([a-z]+)\.?|([a-z]+)\.? \d{1,2}(?:st|nd|rd|th)?)$/i.exec(
    text,
  );
  return word ? [indexOfName(MONTHS, word[1] ?? word[2]!) + 1, Number(/\d+/.exec(text)![0])] : undefined;
}

/** `MM-DD`. */
export function readDayOfYear(text: string): string | undefined {
  const [month, day] =
    /^(\d{1,2})-(\d{1,2})$/.exec(text)?.slice(1).map(Number) ?? namedMonthAndDay(text) ?? [];
  const leapYear = 2000;
  return month && day ? dateOf(leapYear, month, day)?.slice(5) : undefined;
}

/** `YYYY-MM-DD`. A date such as 01/02/2027 is two different days, so it is not read. */
function readDate(text: string): string | undefined {
  const yearFirst = /^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})$/.exec(text);
  if (yearFirst) return dateOf(Number(yearFirst[1]), Number(yearFirst[2]), Number(yearFirst[3]));
  const [, rest = '', year] = /^(.*?),?[-/. ](\d{4})$/.exec(text) ?? [];
  const named = namedMonthAndDay(rest);
  if (named) return dateOf(Number(year), ...named);
  const [, first, mark, second] = /^(\d{1,2})([-/.])(\d{1,2})$/.exec(rest) ?? [];
  if (!mark) return undefined;
  const dayFirst = dateOf(Number(year), Number(second), Number(first));
  const monthFirst = mark === '.' ? undefined : dateOf(Number(year), Number(first), Number(second));
  return dayFirst && monthFirst && dayFirst !== monthFirst ? undefined : (dayFirst ?? monthFirst);
}

/** ISO 8601: with an offset if the text has one, else the time on a wall clock. */
export function readMoment(text: string, defaultTime: string): string | undefined {
  const clock =
    /(?:T|,?\s+(?:at\s+)?)(\d{1,2}:\d{2}|\d{1,2}(?=\s*[ap]))(?::([0-5]\d(?:\.\d+)?))?\s*([ap]\.?m\.?)?\s*(Z|UTC|GMT|[+-]\d{2}(?::?\d{2})?)?$/i;
  const trimmed = text.trim();
  if (trimmed.length > 80) return undefined;
  const match = clock.exec(trimmed);
  const [, time = defaultTime, seconds = '00', half = '', zone = ''] = match ?? [];
  const date = readDate(trimmed.slice(0, match?.index));
  const hoursAndMinutes = readTime(time + half);
  const offset = /^[a-z]/i.test(zone)
    ? 'Z'
    : zone.replace(/^([+-]\d{2}):?(\d{2})?$/, (_, hours, minutes = '00') => `${hours}:${minutes}`);
  const moment = `${date}T${hoursAndMinutes}:${seconds}${offset}`;
  return date && hoursAndMinutes && !Number.isNaN(Date.parse(moment)) ? moment : undefined;
}
