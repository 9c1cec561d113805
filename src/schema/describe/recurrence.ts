/** How often: "every six hours", "on Mondays and Fridays", "the last day of the month". */
import { WEEKDAYS } from '../calendar-words.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../units.ts';
import type { Language, Unit } from './languages.ts';
import { TAKEN, TASK_VERB, words, type Reading, type Span } from './reading.ts';

export type DayPart = 'morning' | 'afternoon' | 'evening' | 'night';
export type Recurrence =
  { every: number } | { repeat: 'daily' | 'weekly' | 'monthly' | 'yearly'; on?: string[]; part?: DayPart };

const NUMBERS: Record<string, number> = {
  ...Object.fromEntries(
    'one two three four five six seven eight nine ten eleven twelve'
      .split(' ')
      .map((word, index) => [word, index + 1]),
  ),
  other: 2,
  fifteen: 15,
  twenty: 20,
  thirty: 30,
  'forty-five': 45,
  sixty: 60,
  ninety: 90,
  half: 0.5,
  'half an': 0.5,
};
const REPEAT_OF: Partial<Record<Unit, 'daily' | 'weekly' | 'monthly' | 'yearly'>> = {
  day: 'daily',
  week: 'weekly',
  month: 'monthly',
  year: 'yearly',
};
const PARTS: DayPart[] = ['morning', 'afternoon', 'evening', 'night'];
const PART_NAMES = PARTS.join('|');
const PART = `(?<part>${PART_NAMES})s?`;
/** "run it daily" says how often; "the daily news" does not. */
const alone = (adverb: string): string => `^(?:${adverb})|(?:${adverb})(?= (?:at|on|and) | ?[,.:;]|$)`;
const partOf = (word: string | undefined): DayPart | undefined => word?.toLowerCase() as DayPart | undefined;

function readDays(reading: Reading, language: Language, lead: string): Recurrence | undefined {
  const day = `(?:${language.days.join('|')})`;
  const range = `(?: ?[-–] ?| to | through | ${language.through} )`;
  // "Venerdì sera", "sexta à noite", and in one word "vrijdagavond". Not the 朝 of 朝刊.
  const ownPart = `(?: (?:[àa] |de |pela )?|(?<=[a-z])|の?(?=[朝晩]の?\\d))(?<own>${PARTS.map((part) => language[part]).join('|')})`;
  const list = reading.take(
    `${lead}(?<days>${day}(?:(?:${range}|,? ?${language.and} ?|, ?)${day})*)(?: ${PART}|${ownPart})?`,
  );
  if (!list) return undefined;
  const chosen = new Set<number>();
  let last = 0;
  for (const { 0: whole, 1: isRange } of list.groups.days!.matchAll(
    new RegExp(`(${range})?${words(day).source}`, 'giu'),
  )) {
    const index = language.days.findIndex((names) => words(names).test(whole));
    if (isRange) while (last !== index) chosen.add((last = (last + 1) % 7));
    chosen.add((last = index));
  }
  return {
    repeat: 'weekly',
    on: [...chosen].map((index) => WEEKDAYS[index]!.toLowerCase()),
    part: partOf(list.groups.part) ?? PARTS.find((part) => words(language[part]).test(list.groups.own ?? '')),
  };
}

/** Says so if the words could as well be the task's, as in "every day, list what is open on weekends". */
function takeDays(reading: Reading, source: string): Span | undefined {
  const span = reading.find(source);
  if (!span) return undefined;
  const followsTime = /\d\S* $/.test(reading.rest.slice(0, span.start));
  if (reading.rest.includes(TAKEN) && !reading.adjoins(span) && !followsTime)
    reading.assumed.push(`"${span.text}" is when it runs`);
  return reading.take(span);
}

function readWeek(reading: Reading, language: Language, lead: string): Recurrence | undefined {
  // Not "in 3 business days", nor "weekday traffic".
  const counted = '(?<!(?:(?:in|within|last|next|past|than|for) \\S+|the|last|next) )';
  const bare = `${counted}${language.weekdays}(?!(?<=day) (?!at |${PART_NAMES}|${TASK_VERB} )\\p{L})`;
  const workdays = takeDays(
    reading,
    `(?:(?:${language.every} ?|on )${language.weekdays}|${bare})(?: ${PART})?`,
  );
  if (workdays)
    return {
      repeat: 'weekly',
      on: WEEKDAYS.slice(1, 6).map((day) => day.toLowerCase()),
      part: partOf(workdays.groups.part),
    };
  if (takeDays(reading, '(?:every|each) weekend|(?:on |at )?weekends'))
    return { repeat: 'weekly', on: ['saturday', 'sunday'] };
  return readDays(reading, language, lead);
}

function readInterval(reading: Reading, { every, units }: Language): Recurrence | undefined {
  const count = `(?<count>\\d+(?:\\.\\d+)?|${Object.keys(NUMBERS).join('|')})`;
  for (const { unit, length, names } of units) {
    const span =
      reading.find(`(?:once )?${every} ?(?:${count}[ -]?)?(?:${names})`) ??
      reading.find(`${count} ?(?:${names})(?:ごと|おき|마다)に?`);
    if (!span) continue;
    const written = span.groups.count?.toLowerCase() ?? '1';
    const times = NUMBERS[written] ?? Number(written);
    const repeat = REPEAT_OF[unit];
    if (!(repeat && times === 1) && !(times * length >= SECOND && times * length <= 366 * DAY)) continue;
    reading.take(span);
    if (repeat && times === 1) return { repeat };
    const minutes =
      unit === 'hour'
        ? reading.take('(?<=\uE000) ?(?:and )?(?<count>\\d{1,2}) ?(?:m|mins?|minutes?)')
        : undefined;
    return { every: times * length + Number(minutes?.groups.count ?? 0) * MINUTE };
  }
  return undefined;
}

function readPeriod(reading: Reading, language: Language): Recurrence | undefined {
  const { every } = language;
  const own = PARTS.find((part) => reading.take(`${every} ?${language[part]}`));
  if (own) return { repeat: 'daily', part: own };
  const part = reading.take(`${every} ${PART}`);
  if (part) return { repeat: 'daily', part: partOf(part.groups.part) };
  const interval = readInterval(reading, language);
  if (interval) return interval;
  if (reading.take(`${alone('hourly')}|once an hour`)) return { every: HOUR };
  if (reading.take(alone('nightly'))) return { repeat: 'daily', part: 'night' };
  for (const repeat of ['daily', 'weekly', 'monthly'] as const)
    if (reading.take(`${language[repeat]}|${alone(repeat)}`)) return { repeat };
  return reading.take(`${alone('yearly|annually')}|once a year`) && { repeat: 'yearly' };
}

function readDayOfMonth(reading: Reading, ending: string): Recurrence | undefined {
  const day = reading.take(
    `(?:(?:on |at )?the |every )(?<day>(?:[12]?[1-9]|[123]0|31)(?:st|nd|rd|th)|first|last|end)(?: day)?${ending}`,
  )?.groups.day;
  return day
    ? {
        repeat: 'monthly',
        on: [
          day
            .toLowerCase()
            .replace('first', '1')
            .replace('end', 'last')
            .replace(/(?<=\d)\D+/, ''),
        ],
      }
    : undefined;
}

export function readRecurrence(reading: Reading, language: Language): Recurrence | undefined {
  const ofMonth = readDayOfMonth(reading, ' of (?:every|each|the) month');
  if (ofMonth) return ofMonth;
  const named = reading.find(`${language.every} ?(?:${language.days.join('|')}|${language.weekdays})`);
  const period = named ? undefined : readPeriod(reading, language);
  // "Mondays" and "Mon-Fri" repeat with no word for it; "Monday" does not.
  const day = `(?:${language.days.join('|')})`;
  const repeats = `\\p{L}+(?:days|tags)|${day}(?: ?[-–/,&] ?| to | through )${day}(?![\\p{L}'’])`;
  if (!period)
    return readWeek(reading, language, `(?:${language.every} ?|${language.habitual}|(?:on )?(?=${repeats}))`);
  if ('every' in period || period.repeat === 'yearly') return period;
  if (period.repeat === 'monthly')
    return readDayOfMonth(reading, '(?:(?<=\uE000,? on the \\d+\\w\\w)|(?= at | ?[,.:;]|$))') ?? period;
  const days = readWeek(reading, language, `(?<=\uE000),? ?(?:on |am |le |el |from |${language.on} )?`);
  return days ? { ...days, part: period.part } : period;
}
