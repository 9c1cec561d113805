/** Times and dates in a description, found by chrono. */
import * as chrono from 'chrono-node';
import { wallClock } from '../zoned-time.ts';
import { withClockTimes } from './clock-times.ts';
import { baseOf } from './languages.ts';
import type { Reading, Span } from './reading.ts';

const PARSERS: Record<string, chrono.Chrono> = {
  de: chrono.de.casual,
  es: chrono.es.casual,
  fr: chrono.fr.casual,
  it: withClockTimes('it'),
  ja: chrono.ja.casual,
  nl: withClockTimes('nl'),
  pt: withClockTimes('pt'),
  ru: chrono.ru.casual,
  sv: chrono.sv.casual,
  uk: chrono.uk.casual,
  zh: chrono.zh.casual,
};

export interface Moment extends Span {
  /** On the machine's wall clock, or on that of `zone`. */
  date: string;
  time: string;
  hasDate: boolean;
  hasTime: boolean;
  /** Whether it names a week, a month or a year, as "in March at 9am" does. */
  hasPeriod: boolean;
  /** An hour that could be before or after noon. */
  isHalfOpen: boolean;
  /** The end of a span of the day. */
  until?: string;
  /** An abbreviation such as EST. */
  zone?: string;
}

const pad = (number: number | null): string => String(number ?? 0).padStart(2, '0');
const timeOf = (parts: chrono.ParsedComponents): string =>
  `${pad(parts.get('hour'))}:${pad(parts.get('minute'))}`;

function momentOf({ index, text, start, end }: chrono.ParsedResult, reading: Reading): Moment {
  const zone = start.isCertain('timezoneOffset')
    ? /\b(?![AP]M)[A-Z]{2,5}(?:[+-][\d:]+)?\)?$/i.exec(text)?.[0]
    : undefined;
  const isRelative = start.isCertain('millisecond');
  const own = {
    date: `${start.get('year')}-${pad(start.get('month'))}-${pad(start.get('day'))}`,
    time: timeOf(start),
  };
  const hour = start.get('hour') ?? 0;
  return {
    ...reading.span(index, index + text.length),
    ...(isRelative ? wallClock(start.date().getTime(), undefined) : own),
    hasDate: start.isCertain('day') || start.isCertain('weekday'),
    hasTime: start.isCertain('hour'),
    hasPeriod: start.isCertain('month') || /\b(?:week|month|year)\b/i.test(text),
    isHalfOpen:
      !start.isCertain('meridiem') && hour >= 1 && hour < 12 && !/(?<![\d:.])0\d|morning/i.test(text),
    until: end ? timeOf(end) : undefined,
    zone: isRelative ? undefined : zone,
  };
}

/** In order. Where the display language and English both find one, the longer counts. */
export function momentsIn(reading: Reading): Moment[] {
  const base = baseOf(reading.locale);
  const english = /^en(?:[-_]us)?$/i.test(reading.locale) ? chrono.en.casual : chrono.en.GB;
  const all = [...(Object.hasOwn(PARSERS, base) ? [PARSERS[base]!] : []), english]
    .flatMap((parser) => parser.parse(reading.rest, new Date(reading.now), { forwardDate: true }))
    .map((result) => momentOf(result, reading))
    .toSorted((a, b) => b.text.length - a.text.length);
  return all
    .filter(
      (moment, index) =>
        !all.slice(0, index).some(({ start, end }) => start < moment.end && moment.start < end),
    )
    .toSorted((a, b) => a.start - b.start);
}
