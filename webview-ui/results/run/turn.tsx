import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { isOver, type Run, type RunCause } from '../../../src/schema/run.ts';
import { SECOND } from '../../../src/schema/units.ts';
import { Banner, Icon } from '../../controls/index.ts';
import { ErrorBanner, StatusIcon } from '../status.tsx';
import {
  counted,
  durationOf,
  fullTime,
  noticeLabel,
  roughDuration,
  shortTime,
  statusLabel,
  timeOf,
} from '../text/format.ts';
import { withoutCodes } from '../text/terminal.ts';
import { Blocks, RunResult } from './blocks.tsx';
import { ChangedFiles } from './changed-files.tsx';
import { asReply, foldEntries } from './conversation.ts';
import { RunActions, type ActionsProps } from './run-actions.tsx';
import { RunEvent } from './run-event.tsx';
import { useDetail } from './use-detail.ts';

const CAUSES: Record<RunCause, string | undefined> = {
  trigger: undefined,
  manual: 'Run by hand',
  retry: 'Retry',
  replay: 'Replay',
  reply: 'Reply',
  agent: 'Scheduled by the agent',
  test: 'Test run',
};

function Elapsed({ since }: { since: string }): JSX.Element {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), SECOND);
    return () => clearInterval(timer);
  }, []);
  return <span>{roughDuration(Math.max(0, Math.floor((now - Date.parse(since)) / SECOND)) * SECOND)}</span>;
}

function Heading({ run }: { run: Run }): JSX.Element {
  const duration = durationOf(run);
  const facts = [
    duration !== null && roughDuration(duration),
    run.model,
    run.tokens && counted(run.tokens, 'token'),
  ];
  return (
    <div class="turn-heading">
      <h2 aria-live="polite">
        <StatusIcon status={run.status} />
        {statusLabel(run)}
      </h2>
      <p class="facts muted">
        <time dateTime={timeOf(run)} title={fullTime(timeOf(run))}>
          {shortTime(timeOf(run))}
        </time>
        {CAUSES[run.cause] && <span>{CAUSES[run.cause]}</span>}
        {run.status === 'running' && <Elapsed since={timeOf(run)} />}
        {facts.filter(Boolean).map((fact) => (
          <span key={fact}>{fact}</span>
        ))}
      </p>
    </div>
  );
}

/** Why a run waits, or why it ended as it did. */
function Explanation({ run }: { run: Run }): JSX.Element | null {
  const text = run.status === 'failed' ? run.error : run.detail;
  if (!text) return null;
  return (
    <Banner kind={run.status === 'failed' ? 'error' : 'info'}>
      <p class="plain">{withoutCodes(text)}</p>
      {run.count > 1 && <p>This record stands for {counted(run.count, 'like skip')} in a row.</p>}
    </Banner>
  );
}

/** One run of a thread. */
export function Turn(props: ActionsProps): JSX.Element {
  const { run } = props;
  const { detail, error } = useDetail(run);
  const entries = detail?.entries;
  const { said, blocks } = useMemo(() => {
    const folded = foldEntries(entries ?? []);
    return run.cause === 'reply' ? asReply(folded) : { said: undefined, blocks: folded };
  }, [entries]);
  const fileCount = useMemo(() => entries?.filter(({ type }) => type === 'file').length ?? 0, [entries]);
  return (
    <article id={`run-${run.id}`} class="turn">
      {said !== undefined && (
        <p class="said plain">
          <span class="visually-hidden">You: </span>
          {said}
        </p>
      )}
      <Heading run={run} />
      <div class="turn-body">
        <ErrorBanner error={error} />
        {detail && <RunEvent run={run} event={detail.event} />}
        <Blocks blocks={blocks} live={run.status === 'running'} />
        {detail?.run.status === 'ran' && <RunResult run={detail.run} blocks={blocks} />}
        <Explanation run={run} />
        {fileCount > 0 && <ChangedFiles run={run} changes={fileCount} />}
        {isOver(run) && (run.cause !== 'reply' || run.notified) && (
          <p class="line muted">
            <Icon name={run.notified ? 'bell' : 'bell-slash'} />
            <span>{noticeLabel(run)}</span>
          </p>
        )}
        <RunActions {...props} result={detail?.run.result} />
      </div>
    </article>
  );
}
