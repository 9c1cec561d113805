import * as z from 'zod';
import {
  MONTHS,
  readDayOfMonth,
  readDayOfYear,
  readMinute,
  readMoment,
  readTime,
  readWeekdays,
  WEEKDAYS,
} from '../calendar-words.ts';
import { messageOf } from '../errors.ts';
import { nextSlot } from '../slots.ts';
import { SECOND } from '../units.ts';
import { durationOfAtLeast, oneOf, oneOrMany, parsed, scalarText, text } from './fields.ts';

const DEFAULT_TIME = '08:00';
const REPEATS = ['hourly', 'daily', 'weekly', 'monthly', 'yearly'] as const;

/** Checked, each setting has one spelling, and `at` and `on` have their defaults. */
export interface Schedule {
  /** ISO 8601, without an offset if it is a time on the zone's wall clock. */
  once?: string;
  every?: number;
  cron?: string;
  repeat?: (typeof REPEATS)[number];
  /** `HH:MM`; for hourly, the minute. */
  at?: string;
  /** Lower-case weekdays; days of the month or `last`; or one `MM-DD`. */
  on?: string[];
  timezone?: string;
}

function readZone(name: string): string | undefined {
  // An abbreviation such as CST names several zones, or ignores daylight saving.
  if (!name.includes('/') && !/^(?:utc|gmt)$/i.test(name)) return undefined;
  try {
    const known = new Intl.DateTimeFormat('en', { timeZone: name.replaceAll(' ', '_') }).resolvedOptions()
      .timeZone;
    // Intl answers with old names, such as Asia/Katmandu, so a well-spelled one is kept.
    return known.toLowerCase() === name.toLowerCase() || name.includes(' ') ? known : name;
  } catch {
    return undefined;
  }
}

const FULL_NAMES = new RegExp(`\\b(?:${[...WEEKDAYS, ...MONTHS].join('|')})\\b`, 'gi');

const cron = text.transform((given, context) => {
  const pattern = given
    .trim()
    .replaceAll(/\s+/g, ' ')
    .replace(FULL_NAMES, (name) => name.slice(0, 3));
  const fields = pattern.split(' ').length;
  try {
    if (!pattern.startsWith('@') && fields !== 5) {
      throw new Error(`it has ${fields} fields, and needs 5: minute, hour, day, month and weekday`);
    }
    if (/^@reboot$/i.test(pattern)) throw new Error('use "app: { events: started }" for that');
    if (nextSlot({ cron: pattern }, Date.UTC(2024, 0), 0) === undefined)
      throw new Error('that day never comes');
  } catch (error) {
    context.addIssue(`"${given}" is not a cron pattern: ${messageOf(error).replace(/^CronPattern: /, '')}`);
  }
  return pattern;
});

const timezone = parsed(readZone, 'a time zone such as Europe/Paris or UTC');

const DAY_READERS = {
  daily: { read: readWeekdays, expected: 'a weekday such as monday', standard: [] },
  weekly: { read: readWeekdays, expected: 'a weekday such as monday', standard: ['monday'] },
  monthly: { read: readDayOfMonth, expected: 'a day from 1 to 31, or last', standard: ['1'] },
  yearly: { read: readDayOfYear, expected: 'a month and day such as 12-31', standard: ['01-01'] },
};

function spellRepeat(given: Schedule, context: z.RefinementCtx): Schedule {
  const { repeat } = given;
  const refuse = (key: 'at' | 'on', message: string): undefined =>
    void context.addIssue({ code: 'custom', path: [key], message });
  if (!repeat) {
    for (const key of ['at', 'on'] as const)
      if (given[key] !== undefined) refuse(key, 'only goes with repeat');
    return given;
  }
  if (repeat === 'hourly') {
    if (given.on) refuse('on', 'does not go with hourly; use a cron pattern for that');
    return {
      ...given,
      at: readMinute(given.at ?? '0') ?? refuse('at', `"${given.at}" is not a minute from 0 to 59`),
    };
  }
  const { read, expected, standard } = DAY_READERS[repeat];
  const words = (given.on ?? standard).flatMap((days) => days.split(/\s*(?:,|\band\b)\s*/i));
  const on = [
    ...new Set(
      words.flatMap((word) => read(word.trim()) ?? refuse('on', `"${word}" is not ${expected}`) ?? []),
    ),
  ];
  if (words.length === 0 && repeat !== 'daily') refuse('on', `needs ${expected}`);
  if (repeat === 'yearly' && on.length > 1)
    refuse('on', 'takes one day for yearly; use a cron pattern for more');
  return {
    ...given,
    on,
    at:
      readTime(given.at ?? DEFAULT_TIME) ??
      refuse('at', `"${given.at}" is not a time such as 08:00 or 6:30 pm`),
  };
}

export const schedule = z
  .strictObject({
    once: parsed(
      (moment) => readMoment(moment, DEFAULT_TIME),
      'a date and time with one meaning, such as 2027-01-31 09:00',
    ).optional(),
    every: durationOfAtLeast(SECOND).optional(),
    cron: cron.optional(),
    repeat: z.enum(REPEATS).optional(),
    at: scalarText.optional(),
    on: oneOrMany(scalarText).optional(),
    timezone: timezone.optional(),
  })
  .superRefine(oneOf(['once', 'every', 'cron', 'repeat']))
  .transform(spellRepeat);

export const batch = z
  .strictObject({
    cron: cron.optional(),
    every: durationOfAtLeast(SECOND).optional(),
    timezone: timezone.optional(),
  })
  .superRefine(oneOf(['cron', 'every']));
