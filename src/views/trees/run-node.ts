import type * as vscode from 'vscode';
import type { HistoryQuery } from '../../schema/rpc/runs.ts';
import { isOver, type Run, type RunStatus } from '../../schema/run.ts';
import { formatDuration } from '../../schema/units.ts';
import type { Shell } from '../shell.ts';
import { oneLine, plainMarkdown } from '../text.ts';
import { gistOf, outcomeOf, timeOf } from '../wording.ts';
import { icon, tooltipOf, traits, type TreeNode } from './tree.ts';

const RECENT_RUNS = 5;

export const RUN_ICONS: Record<RunStatus, vscode.ThemeIcon> = {
  queued: icon('watch', 'testing.iconQueued'),
  running: icon('loading~spin'),
  ran: icon('pass', 'testing.iconPassed'),
  skipped: icon('debug-step-over', 'testing.iconSkipped'),
  failed: icon('error', 'testing.iconFailed'),
  stopped: icon('circle-slash', 'testing.iconSkipped'),
};

/** `name` leads the row where it does not sit under its automation. */
export function runNode(run: Run, parent: string, name?: string): TreeNode {
  const outcome = `${outcomeOf(run)} ${timeOf(run)}`;
  const { started_at: start, finished_at: end, notify_reason: notice } = run;
  return {
    runId: run.id,
    item: () => ({
      id: `${parent}/${run.id}`,
      label: name === undefined ? outcome : oneLine(name),
      description: [name !== undefined && timeOf(run), gistOf(run)].filter(Boolean).join(' · '),
      iconPath: RUN_ICONS[run.status],
      accessibilityInformation: { label: [name, outcome, gistOf(run)].filter(Boolean).join(', ') },
      contextValue: traits({
        stoppable: !isOver(run),
        retryable: run.status === 'failed',
        unread: run.unread,
      }),
      command: { title: 'Open Run', command: 'unprompted.openRun', arguments: [run.id] },
    }),
    tooltip: () =>
      tooltipOf([
        `**${outcome}**${start && end ? `, in ${formatDuration(Date.parse(end) - Date.parse(start))}` : ''}`,
        plainMarkdown(gistOf(run, 600)),
        run.model && `Model: ${plainMarkdown(run.model)}`,
        notice && `${run.notified ? 'Notified' : 'No notice'}: ${plainMarkdown(notice)}`,
      ]),
  };
}

export async function recentRuns(
  { api }: Shell,
  parent: string,
  query: Omit<HistoryQuery, 'limit'>,
): Promise<TreeNode[]> {
  const runs = await api.history({ ...query, limit: RECENT_RUNS });
  if (runs.length === 0) return [{ item: () => ({ label: '', description: 'No runs yet' }) }];
  return runs.map((run) => runNode(run, parent));
}
