import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { isOver } from '../../../src/schema/run.ts';
import type { NamedRun } from '../../../src/schema/webview/results.ts';
import { Icon } from '../../controls/index.ts';
import { StatusIcon } from '../status.tsx';
import {
  durationOf,
  fullTime,
  noticeLabel,
  roughDuration,
  shortTime,
  statusLabel,
  summaryOf,
  timeOf,
} from '../text/format.ts';
import { ROW_HEIGHT } from './row-window.ts';

interface RowProps {
  run: NamedRun;
  index: number;
  named: boolean;
  active: boolean;
  onOpen(): void;
}

/** Scrolling draws only the rows that come into view. */
export function RunRow(props: RowProps): JSX.Element {
  return useMemo(() => drawRow(props), [props.run, props.index, props.active]);
}

function drawRow({ run, index, named, active, onOpen }: RowProps): JSX.Element {
  const summary = summaryOf(run);
  const started = timeOf(run);
  const waits = run.status === 'queued' && run.started_at === null;
  const duration = durationOf(run);
  const { scheduled_for: due, finished_at: finished } = run;
  return (
    <div
      id={`run-${run.id}`}
      class={`run-row ${run.unread ? 'unread' : ''}`}
      style={{ height: `${ROW_HEIGHT}px` }}
      role="row"
      aria-rowindex={index + 2}
      aria-selected={active}
      onClick={onOpen}
    >
      <div role="gridcell" class="status" title={statusLabel(run)}>
        <StatusIcon status={run.status} />
        <span class="status-name">{statusLabel(run)}</span>
        {run.unread && <span class="visually-hidden">, unread</span>}
      </div>
      <div role="gridcell">
        <p title={summary}>
          {named && <strong class="name">{run.name} </strong>}
          {run.count > 1 && <span class="merged" aria-hidden="true">{`${statusLabel(run)}: `}</span>}
          {summary || (run.status === 'ran' && <span class="muted">No result</span>)}
        </p>
        {isOver(run) && (
          <p class="minor" title={noticeLabel(run)}>
            {run.notified && <Icon name="bell" />}
            {noticeLabel(run)}
          </p>
        )}
      </div>
      <div role="gridcell">
        <p title={fullTime(started)} class={waits ? 'minor' : undefined}>
          {waits && 'Queued '}
          {shortTime(started)}
        </p>
        {due && (
          <p class="minor" title={`Scheduled for ${fullTime(due)}`}>
            Due {shortTime(due, new Date(started))}
          </p>
        )}
      </div>
      <div role="gridcell" class="finished">
        {finished && <p title={fullTime(finished)}>{shortTime(finished, new Date(started))}</p>}
        {duration !== null && <p class="minor">Took {roughDuration(duration)}</p>}
      </div>
      <div role="gridcell" class="where">
        {run.model && <p title={run.model}>{run.model}</p>}
        <p class="minor" title={run.computer}>
          {run.computer}
        </p>
      </div>
    </div>
  );
}
