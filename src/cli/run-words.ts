import { isOver, type Entry, type Run, type RunStatus, type Verdict } from '../schema/run.ts';
import { printValue } from '../schema/template.ts';
import { formatDuration, SECOND } from '../schema/units.ts';
import { inert, paint, type Colour } from './output.ts';

export const STATUS_COLOURS: Record<RunStatus, Colour> = {
  queued: 'cyan',
  running: 'cyan',
  ran: 'green',
  skipped: 'dim',
  failed: 'red',
  stopped: 'yellow',
};

const LONGEST_SUMMARY = 200;
const MOST_REMEMBERED = 10_000;

/** On this machine's clock, to the second. */
export function localTime(iso: string | null): string {
  if (iso === null) return '';
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60 * SECOND)
    .toISOString()
    .slice(0, 19)
    .replace('T', ' ');
}

export function durationOf({ started_at, finished_at }: Run): string {
  if (!started_at || !finished_at) return '';
  const took = Date.parse(finished_at) - Date.parse(started_at);
  return formatDuration(took < SECOND ? took : Math.round(took / SECOND) * SECOND);
}

export function statusOf({ status, count }: Run): string {
  return count > 1 ? `${status} ×${count}` : status;
}

export function summaryOf(run: Run): string {
  const text = (run.status === 'ran' ? printValue(run.result) : (run.detail ?? run.error)) ?? '';
  return text.slice(0, LONGEST_SUMMARY).replaceAll(/\s+/g, ' ');
}

export function lineOf(run: Run): string {
  const status = paint(STATUS_COLOURS[run.status], statusOf(run).padEnd(7));
  return `${paint('dim', localTime(run.finished_at))}  ${status}  ${inert(run.automation)}  ${inert(summaryOf(run))}`.trimEnd();
}

export function verdictWords({ condition, holds, saw }: Verdict): string {
  return `${holds === null ? 'not checked' : holds ? 'holds' : 'does not hold'}: ${condition}${saw === undefined ? '' : ` (saw ${saw})`}`;
}

/** One line about an entry that is not the run's own output or answer. */
export function remarkOf(entry: Entry): string | undefined {
  switch (entry.type) {
    case 'attempt':
      return `attempt ${entry.attempt}`;
    case 'note':
      return entry.text;
    case 'action':
      return `> ${entry.text}`;
    case 'condition':
      return verdictWords(entry);
    case 'tool_call':
      return `${entry.name} ${JSON.stringify(entry.input).slice(0, LONGEST_SUMMARY)}`;
    case 'tool_result':
      return entry.outcome === 'done'
        ? undefined
        : `${entry.outcome}: ${entry.output.slice(0, LONGEST_SUMMARY)}`;
    case 'step_started':
      return `step ${entry.step}`;
    case 'step_ended':
      return `step ${entry.step} ${entry.status} in ${formatDuration(entry.ms)}${entry.error ? `: ${entry.error}` : ''}`;
    case 'file':
      return `${entry.change} ${entry.path}`;
    default:
      return undefined;
  }
}

/** Picks the runs that have just ended out of updates, which also bring those that were only marked read. */
export function newlyEnded(since: string): (runs: Run[]) => Run[] {
  const seen = new Set<string>();
  return (runs) =>
    runs.filter((run) => {
      const ending = `${run.id} ${run.count}`;
      if (!isOver(run) || run.finished_at! < since || seen.has(ending)) return false;
      if (seen.add(ending).size > MOST_REMEMBERED) seen.clear();
      return true;
    });
}
