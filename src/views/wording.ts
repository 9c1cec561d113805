/** How times, runs and automations read in the native views. */
import type { AutomationRow } from '../schema/rpc/automations.ts';
import type { Run } from '../schema/run.ts';
import { STATUS_LABELS } from '../schema/status-labels.ts';
import { DAY } from '../schema/units.ts';
import { resultText } from '../schema/webview/gist.ts';
import { capitalised } from '../schema/words.ts';
import { oneLine } from './text.ts';

const NEAR_DAYS: Record<number, string> = { [-1]: 'yesterday ', 0: '', 1: 'tomorrow ' };

const WEEKDAYS = 'Sun Mon Tue Wed Thu Fri Sat'.split(' ');
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

const dayNumber = (date: Date): number => Date.UTC(date.getFullYear(), date.getMonth(), date.getDate()) / DAY;
const twoDigits = (number: number): string => String(number).padStart(2, '0');

function dayOf(date: Date, now: Date): string {
  const days = dayNumber(date) - dayNumber(now);
  if (days in NEAR_DAYS) return NEAR_DAYS[days]!;
  if (days > 0 && days < 7) return `${WEEKDAYS[date.getDay()]} `;
  const year = date.getFullYear() === now.getFullYear() ? '' : `${date.getFullYear()} `;
  return `${date.getDate()} ${MONTHS[date.getMonth()]} ${year}`;
}

/** As short as is clear today. `Intl` would block the thread for too long over a thousand rows. */
export function shortTime(instant: string, now = new Date()): string {
  const date = new Date(instant);
  return `${dayOf(date, now)}${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`;
}

export function timeOf(run: Run): string {
  return shortTime(run.finished_at ?? run.started_at ?? run.queued_at);
}

/** The status, with how many like skips the record stands for. */
export function outcomeOf({ status, count }: Run): string {
  return `${STATUS_LABELS[status]}${count > 1 ? ` ×${count}` : ''}`;
}

/** The error, the reason or the result. */
export function gistOf(run: Run, length?: number): string {
  return oneLine(run.error ?? run.detail ?? resultText(run), length);
}

export function awaitsApproval({ state, proposal }: AutomationRow): boolean {
  return state === 'needs_approval' || proposal;
}

const STATE_WORDS: Record<AutomationRow['state'], string | undefined> = {
  on: undefined,
  paused: 'Paused',
  disabled: 'Off in its file',
  finished: 'Finished',
  needs_approval: 'Needs approval',
  needs_attention: 'Needs attention',
};

/** What there is to know of an automation now, the most pressing first. */
export function stateOf(row: AutomationRow): string[] {
  const { running, waiting, state, last_run: last, next_run: next } = row;
  const parts = [
    running > 0 && (running === 1 ? 'Running' : `${running} running`),
    waiting > 0 && `${waiting} waiting`,
    STATE_WORDS[state],
    row.proposal && 'Change proposed',
    running === 0 && last?.status === 'failed' && `Failed ${timeOf(last)}`,
    next !== null && `Next: ${shortTime(next)}`,
    row.status !== null && (state === 'on' || waiting > 0) && capitalised(oneLine(row.status, 80)),
  ];
  return parts.filter((part) => typeof part === 'string');
}
