import type { JsonObject } from '../json.ts';
import { DAY, formatDuration } from '../units.ts';
import { wallClock } from '../zoned-time.ts';
import { readTime, WEEKDAYS } from '../calendar-words.ts';
import { baseOf, languagesFor } from './languages.ts';
import { momentsIn, type Moment } from './moments.ts';
import { TAKEN, type Reading, type Span } from './reading.ts';
import { readRecurrence, type DayPart, type Recurrence } from './recurrence.ts';

const USUAL_TIMES: Record<DayPart, string> = {
  morning: '08:00',
  afternoon: '15:00',
  evening: '18:00',
  night: '22:00',
};
const USUAL_DAYS = {
  weekly: { on: 'monday', words: 'Monday' },
  monthly: { on: '1', words: 'The 1st' },
  yearly: { on: '01-01', words: '1 January' },
};

const AREA = /^(?:Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific|US)\//i;

/** "What happened since 6pm" names no time to run at. */
const isBoundary = (reading: Reading, { start }: Moment): boolean =>
  /\b(?:since|after|before|until|till|than) $/i.test(reading.rest.slice(0, start));

/** People say "Friday at midnight" for either end of Friday. */
function noteSmallHours(reading: Reading, time: string, part: DayPart | undefined): void {
  if (time === '00:00' || (time < '06:00' && (part === 'night' || part === 'evening')))
    reading.assumed.push(`${time} is at the start of that day, not in the night after it`);
}

/** Only after a time. Elsewhere, as in "convert the logs to UTC", it is the task's. */
function readZone(reading: Reading): string | undefined {
  const lead = "(?<=(?:\\d ?(?:[ap]\\.?m\\.?|h|Uhr|o'clock)?|noon|midnight),? )(?:in )?";
  if (reading.take(`${lead}(?:UTC|GMT)(?! ?[+-]\\d)(?: time)?`)) return 'UTC';
  const span = reading.find(
    `${lead}(?:(?<id>[a-z]+/[a-z_/-]+)|(?<city>(?:(?:new|los|hong|sao|mexico|buenos) )?[a-z]+) time)`,
  );
  if (!span) return undefined;
  const { id, city } = span.groups;
  const name = (id ?? `/${city}`).replace(' ', '_').toLowerCase();
  // The list has only one name for a zone, such as Asia/Calcutta. Any other is judged when the draft is checked.
  const listed = Intl.supportedValuesOf('timeZone').find((known) => known.toLowerCase().endsWith(name));
  const zone = listed ?? (id && AREA.test(id) ? id : undefined);
  if (zone) reading.take(span);
  return zone;
}

function readPart(reading: Reading): DayPart | undefined {
  const span = reading.take(`(?<=${TAKEN} )in the (?<part>morning|afternoon|evening)`);
  return span?.groups.part!.toLowerCase() as DayPart | undefined;
}

function takeTime(reading: Reading, moment: Moment, usualPart?: DayPart): string {
  reading.take(moment);
  const part = readPart(reading) ?? usualPart;
  if (moment.time === '12:00') reading.take(`(?<=${TAKEN} )noon`);
  if (
    (part === 'night' || part === 'evening') &&
    moment.time.startsWith('12') &&
    !/noon|p\.?m/i.test(moment.text)
  )
    return `00${moment.time.slice(2)}`;
  if (moment.zone) reading.notUnderstood.push(`${moment.zone} (name a zone such as America/New_York)`);
  if (!moment.isHalfOpen || part === 'morning') return moment.time;
  const hour = Number(moment.time.slice(0, 2));
  if (part) return part === 'night' && hour < 6 ? moment.time : `${hour + 12}${moment.time.slice(2)}`;
  if (baseOf(reading.locale) === 'en')
    reading.assumed.push(`"${moment.text}" means ${moment.time}, in the morning`);
  return moment.time;
}

/** The time next to the words for how often, and those joined to it by "and". Others belong to the task. */
function readTimes(reading: Reading, part: DayPart | undefined): string[] {
  const follows = ({ start }: Moment, gap: string): boolean =>
    new RegExp(`${TAKEN}${gap}$`, 'u').test(reading.rest.slice(0, start));
  const times = momentsIn(reading)
    .filter(({ hasTime, hasDate, hasPeriod, until }) => hasTime && !hasDate && !hasPeriod && !until)
    .filter((moment) => !isBoundary(reading, moment));
  const next = times.find((moment) => follows(moment, '[ ,の]*(?:\\p{L}{1,5} )?'));
  const first =
    next ?? times.find(({ start, end }) => start === 0 || /^[ .]*(?:$|\uE000)/.test(reading.rest.slice(end)));
  if (!first) return [];
  if (!next && !reading.adjoins(first)) reading.assumed.push(`"${first.text}" is when it runs`);
  const taken = [takeTime(reading, first, part)];
  for (const moment of times)
    if (moment.start > first.start && follows(moment, '(?:,|,? (?:and|und|et|y(?: a)?|en?)) ?')) {
      reading.take(reading.span(reading.rest.lastIndexOf(TAKEN, moment.start), moment.start));
      taken.push(takeTime(reading, moment, part));
    }
  return taken;
}

function calendarSchedule(reading: Reading, recurrence: Exclude<Recurrence, { every: number }>): JsonObject {
  const { repeat, part = readPart(reading) } = recurrence;
  const date = repeat === 'yearly' ? momentsIn(reading).find(({ hasDate }) => hasDate) : undefined;
  const times = date?.hasTime
    ? [takeTime(reading, date)]
    : (date && reading.take(date), readTimes(reading, part));
  const [at = USUAL_TIMES[part ?? 'morning'], ...later] = times;
  if (times.length === 0) reading.assumed.push(`${at}, since no time was named`);
  if (repeat !== 'daily') noteSmallHours(reading, at, part);
  let on = date ? [date.date.slice(5)] : recurrence.on;
  if (!on && repeat !== 'daily') {
    on = [USUAL_DAYS[repeat].on];
    reading.assumed.push(`${USUAL_DAYS[repeat].words}, since no day was named`);
  }
  if (
    later.length > 0 &&
    /daily|weekly/.test(repeat) &&
    later.every((time) => time.slice(3) === at.slice(3))
  ) {
    const days = on?.map((day) => WEEKDAYS.findIndex((name) => name.toLowerCase() === day)).join(',') ?? '*';
    return {
      cron: `${Number(at.slice(3))} ${times.map((time) => Number(time.slice(0, 2))).join(',')} * * ${days}`,
    };
  }
  reading.notUnderstood.push(...later.map((time) => `${time} (this schedule takes one time of day)`));
  return { repeat, on: on?.length === 1 ? on[0] : on, at };
}

function onceSchedule(reading: Reading, timezone: string | undefined): JsonObject | undefined {
  const stated = reading.find('once');
  const moment = momentsIn(reading).find(
    ({ start, end, hasTime, hasDate, until }) =>
      !until &&
      (hasTime || hasDate) &&
      (stated !== undefined ||
        start <= 3 ||
        (hasDate && hasTime) ||
        (hasTime && end >= reading.rest.length - 1)),
  );
  if (!moment || isBoundary(reading, moment)) return undefined;
  const every = languagesFor(reading.locale)
    .map((language) => language.every)
    .join('|');
  if (reading.find(moment.hasDate ? `^(?:${every})` : `^(?:${every})|every|each`)) return undefined;
  if (stated) reading.take(stated);
  const part = /afternoon|evening|night/i.exec(moment.text)?.[0].toLowerCase() as DayPart | undefined;
  const time = moment.hasTime ? takeTime(reading, moment, part) : USUAL_TIMES[part ?? 'morning'];
  const now = wallClock(reading.now, timezone);
  if (`${moment.date} ${time}` <= `${now.date} ${now.time}`)
    return void reading.refuse(moment, 'that time has passed');
  reading.take(moment);
  if (!moment.hasTime) reading.assumed.push(`${time}, since no time was named`);
  if (moment.hasDate) noteSmallHours(reading, time, part);
  else reading.assumed.push(`Once, on ${moment.date}, since no day was named`);
  if (/\d[/-]\d/.test(moment.text) && !moment.text.includes(moment.date))
    reading.assumed.push(`"${moment.text}" is on ${moment.date}`);
  return { once: `${moment.date} ${time}` };
}

/** "between 9:00 and 17:00", which narrows an interval or an event. */
export function readHours(reading: Reading): { span: Span; between: string } | undefined {
  const clock = '\\d{1,2}(?::\\d\\d(?: ?[ap]m)?| ?[ap]m)';
  const span = reading.find(`(?:only )?(?:between|from) ${clock} (?:and|to|until) ${clock}`);
  const [from, to] = (span?.text.match(new RegExp(clock, 'gi')) ?? []).map(readTime);
  if (!span || !from || !to || from === to) return undefined;
  reading.take(span);
  return { span, between: `${from}-${to}` };
}

export function readSchedule(reading: Reading): JsonObject | undefined {
  const days = `(?:${WEEKDAYS.join('|')}|weekday|weekend)s?`;
  const nth = '(?:other|first|second|third|fourth|last|\\d\\w\\w)';
  const ofMonth = 'of (?:every|each|the) month';
  const skipping = `(?:every|(?:on )?the) ${nth} ${days}(?: ${ofMonth})?|${nth} ${days} ${ofMonth}`;
  if (reading.refuse(skipping)) return undefined;
  const timezone = readZone(reading);
  let recurrence: Recurrence | undefined;
  for (const language of languagesFor(reading.locale)) recurrence ??= readRecurrence(reading, language);
  if (recurrence && 'every' in recurrence) {
    if (recurrence.every >= DAY) reading.refuse('at \\d[\\d:.]*(?: ?[ap]m)?(?=\\.?$)');
    return { every: formatDuration(recurrence.every), timezone };
  }
  const schedule = recurrence ? calendarSchedule(reading, recurrence) : onceSchedule(reading, timezone);
  return schedule && { ...schedule, timezone };
}
