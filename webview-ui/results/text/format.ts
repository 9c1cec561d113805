import { isObject, type Json } from '../../../src/schema/json.ts';
import type { Run } from '../../../src/schema/run.ts';
import { STATUS_LABELS } from '../../../src/schema/status-labels.ts';
import { DAY, formatDuration, HOUR, MINUTE, SECOND } from '../../../src/schema/units.ts';
import { inline, resultText } from '../../../src/schema/webview/gist.ts';
import { withoutCodes } from './terminal.ts';

const LONGEST_SUMMARY = 300;
/** Within this long, a day and month can't be taken for another year's. */
const YEAR_IS_PLAIN = 300 * DAY;

interface Formats extends Record<'clock' | 'full' | 'date' | 'day', Intl.DateTimeFormat> {
  number: Intl.NumberFormat;
}

const formatsFor = (locale?: string): Formats => ({
  number: new Intl.NumberFormat(locale, { maximumFractionDigits: 8 }),
  clock: new Intl.DateTimeFormat(locale, { timeStyle: 'medium' }),
  full: new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeStyle: 'medium' }),
  date: new Intl.DateTimeFormat(locale, { dateStyle: 'medium' }),
  day: new Intl.DateTimeFormat(locale, { month: 'short', day: 'numeric' }),
});

// Making a format is slow, and a list formats thousands of times.
let made: Formats | undefined;
const formats = (): Formats => (made ??= formatsFor());

export function setLocale(locale: string): void {
  made = formatsFor(locale);
}

export const formatNumber = (value: number): string => formats().number.format(value);
export const fullTime = (iso: string): string => formats().full.format(new Date(iso));

export function counted(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Says no more than it takes to tell the time apart from `beside`. */
export function shortTime(iso: string, beside = new Date()): string {
  const time = new Date(iso);
  if (time.toDateString() === beside.toDateString()) return formats().clock.format(time);
  if (Math.abs(time.getTime() - beside.getTime()) > YEAR_IS_PLAIN) return formats().date.format(time);
  return `${formats().day.format(time)}, ${formats().clock.format(time)}`;
}

/** To two units at most. */
export function roughDuration(milliseconds: number): string {
  if (milliseconds >= SECOND && milliseconds < MINUTE)
    return `${Number((milliseconds / SECOND).toFixed(1))}s`;
  const unit =
    milliseconds >= DAY ? HOUR : milliseconds >= HOUR ? MINUTE : milliseconds >= MINUTE ? SECOND : 1;
  return formatDuration(Math.round(milliseconds / unit) * unit);
}

/** Null for a run that never started or is not over. A clock set back gives 0. */
export function durationOf({ started_at, finished_at }: Run): number | null {
  return started_at && finished_at ? Math.max(0, Date.parse(finished_at) - Date.parse(started_at)) : null;
}

export const timeOf = (run: Run): string => run.started_at ?? run.queued_at;

export function statusLabel({ status, count }: Run): string {
  return count > 1 ? `${STATUS_LABELS[status]} ×${formatNumber(count)}` : STATUS_LABELS[status];
}

export function noticeLabel({ notified, notify_reason }: Run): string {
  return [notified ? 'Notified' : 'No notice', notify_reason].filter(Boolean).join(': ');
}

export function oneLine(value: Json | undefined): string {
  return withoutCodes(inline(value).trimStart().slice(0, LONGEST_SUMMARY)).replaceAll(/\s+/g, ' ').trim();
}

/** What came of a run, in one line. */
export function summaryOf(run: Run): string {
  if (run.status === 'ran') return oneLine(resultText(run));
  return oneLine(run.status === 'failed' ? run.error : (run.detail ?? run.error));
}

/** Every value under its dotted name, as a template would write it. */
export function fieldsOf(value: Json | undefined, name = ''): [name: string, text: string][] {
  if (isObject(value)) {
    return Object.entries(value).flatMap(([field, inner]) =>
      fieldsOf(inner, name ? `${name}.${field}` : field),
    );
  }
  if (!Array.isArray(value)) return value === undefined || value === null ? [] : [[name, String(value)]];
  if (value.length === 0) return [];
  return [
    [
      name,
      value.some((item) => typeof item === 'object') ? JSON.stringify(value, null, 2) : value.join('\n'),
    ],
  ];
}
