import cronstrue from 'cronstrue';
import { MONTHS } from './calendar-words.ts';
import type { Schedule } from './files/schedule.ts';
import { formatDuration } from './units.ts';

const capitalised = (word: string): string => word[0]!.toUpperCase() + word.slice(1);

function listed(items: string[]): string {
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1)}` : items.join('');
}

function ordinal(day: string): string {
  return day === 'last'
    ? 'last day'
    : day + (/(?<!1)[123]$/.test(day) ? ['st', 'nd', 'rd'][Number(day.at(-1)) - 1] : 'th');
}

function dayAndMonth(monthAndDay: string): string {
  const [month, day] = monthAndDay.split('-').map(Number);
  return `${day} ${MONTHS[month! - 1]}`;
}

function describeWeekdays(days: string[]): string {
  const weekend = days.filter((day) => day.startsWith('s'));
  if (days.length === 0 || days.length === 7) return 'day';
  return days.length === 5 && weekend.length === 0 ? 'weekday' : listed(days.map(capitalised));
}

function describeOnce(once: string): string {
  const [, year, day = '', time, seconds, offset] =
    /^(\d{4})-(.{5})T(.{5})(:\d\d)[.\d]*(.*)$/.exec(once) ?? [];
  const zone = offset ? ` UTC${offset.replace('Z', '')}` : '';
  return `once, on ${dayAndMonth(day)} ${year} at ${time}${seconds === ':00' ? '' : seconds}${zone}`;
}

function describeCron(pattern: string): string {
  const words = cronstrue.toString(pattern, { use24HourTimeFormat: true, throwExceptionOnParseError: false });
  if (words.startsWith('An error')) return `on the cron pattern ${pattern}`;
  return words
    .replace(/^At \d\d:\d\d(?: and \d\d:\d\d)?$/, (time) => `every day a${time.slice(1)}`)
    .replace(/^./, (first) => first.toLowerCase());
}

function describeRepeat({ repeat, at = '', on = [] }: Schedule): string {
  if (repeat === 'hourly') return at === '0' ? 'every hour' : `every hour at :${at.padStart(2, '0')}`;
  if (repeat === 'yearly') return `every year on ${dayAndMonth(on[0]!)} at ${at}`;
  if (repeat !== 'monthly') return `every ${describeWeekdays(on)} at ${at}`;
  const months = on.some((day) => Number(day) > 28) ? 'each month that has one' : 'every month';
  return `on the ${listed(on.map(ordinal))} of ${months} at ${at}`;
}

/** In lower case, such as "every weekday at 18:30 (Europe/Paris)". */
export function describeSchedule(schedule: Schedule): string {
  const { every, once, cron, timezone } = schedule;
  if (every) return `every ${formatDuration(every)}`;
  const words = once ? describeOnce(once) : cron ? describeCron(cron) : describeRepeat(schedule);
  return timezone && !words.includes(' UTC') ? `${words} (${timezone})` : words;
}
