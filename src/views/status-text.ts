import type { AutomationRow } from '../schema/rpc/automations.ts';
import type { EngineStatus } from '../schema/rpc/engine.ts';
import { listed, oneLine, plainLabel } from './text.ts';
import { awaitsApproval, shortTime } from './wording.ts';

const NAME_LENGTH = 24;

export interface StatusText {
  /** With icons. */
  text: string;
  /** The same in full, as plain text. */
  lines: string[];
}

const names = (rows: AutomationRow[]): string =>
  listed(
    rows.map(({ name }) => oneLine(name, 60)),
    5,
  );

function soonest(rows: AutomationRow[]): AutomationRow | undefined {
  let first: AutomationRow | undefined;
  for (const row of rows)
    if (row.next_run !== null && (!first || row.next_run < first.next_run!)) first = row;
  return first;
}

/** What is running, or else the next run; then how many have failed, and how many need the user. */
export function statusText(rows: AutomationRow[], status: EngineStatus): StatusText {
  const running = rows.filter((row) => row.running > 0);
  const failed = rows.filter(({ enabled, last_run: last }) => enabled && last?.status === 'failed');
  const needy = rows.filter((row) => (row.enabled && row.state === 'needs_attention') || awaitsApproval(row));
  const next = soonest(rows);
  const on = rows.filter(({ state }) => state === 'on').length;

  let lead = on > 0 ? `$(zap) ${on} on` : '$(debug-pause) None on';
  if (next) lead = `$(calendar) ${plainLabel(next.name, NAME_LENGTH)} ${shortTime(next.next_run!)}`;
  if (status.running > 0) {
    const alone = status.running === 1 ? running[0] : undefined;
    lead = `$(loading~spin) ${alone ? plainLabel(alone.name, NAME_LENGTH) : `${status.running} running`}`;
  }
  const warnings = needy.length + status.problems.length;
  const parts = [
    lead,
    failed.length > 0 && `$(error) ${failed.length} failed`,
    warnings > 0 && `$(warning) ${warnings}`,
  ];
  const lines = [
    `Unprompted on ${status.computer}: ${on} of ${rows.length} on`,
    running.length > 0 && `Running: ${names(running)}`,
    next && `Next: ${names([next])}, ${shortTime(next.next_run!)}`,
    failed.length > 0 && `Failed last time: ${names(failed)}`,
    needy.length > 0 && `Waiting for you: ${names(needy)}`,
    ...status.problems,
  ];
  return { text: parts.filter(Boolean).join(' '), lines: lines.filter((line) => typeof line === 'string') };
}
