import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Json } from '../../../src/schema/json.ts';
import type { Fix } from '../../../src/schema/rpc/authoring.ts';
import { isOver, type Run } from '../../../src/schema/run.ts';
import { Banner, Button, IconButton, ProgressRing, useKept } from '../../controls/index.ts';
import { useTask } from '../hooks.ts';
import { ErrorBanner } from '../status.tsx';
import { linesBetween } from '../text/diff-lines.ts';
import { fileName } from '../text/paths.ts';
import { DiffView } from './diff-view.tsx';
import { host } from './host.ts';
import { Markdown } from './parts.tsx';

export interface ActionsProps {
  run: Run;
  saved: boolean;
  onStarted(run: Run): void;
}

export function RunActions({ run, saved, onStarted, result }: ActionsProps & { result?: Json }): JSX.Element {
  const task = useTask();
  const asking = useTask();
  const [fix, setFix] = useKept<Fix | 'applied' | null>(`fix ${run.id}`, null);
  const [copied, setCopied] = useState(false);
  const proposed = fix === 'applied' ? null : fix;
  // A reply's words are not part of its event, so there is nothing to run again.
  const repeatable = saved && isOver(run) && run.cause !== 'reply';
  const failed = run.status === 'failed';

  const again = (how: 'retry' | 'replay'): void => task.start(async () => onStarted(await host[how](run.id)));
  const apply = (): void => task.start(() => host.applyFix(run.id).then(() => setFix('applied')));
  const copy = (): void =>
    task.start(async () => {
      await host.copyResult(run.id);
      setCopied(true);
    });

  return (
    <>
      {fix === 'applied' && <Banner kind="info">The fix is saved. Retry to see whether it works.</Banner>}
      <div class="row actions">
        {!isOver(run) && (
          <Button secondary icon="debug-stop" onClick={() => task.start(() => host.stop(run.id))}>
            Stop
          </Button>
        )}
        {repeatable && (failed || run.status === 'stopped') && (
          <Button
            secondary={proposed !== null}
            icon="refresh"
            title="Run again, keeping the steps that finished"
            onClick={() => again('retry')}
          >
            Retry
          </Button>
        )}
        {repeatable && failed && !proposed && (
          <Button
            secondary
            icon="sparkle"
            onClick={() => asking.start(async () => setFix(await host.suggestFix(run.id)))}
          >
            Fix with AI
          </Button>
        )}
        {repeatable && (
          <Button
            secondary
            icon="play"
            title="Run this event again from the start"
            onClick={() => again('replay')}
          >
            Replay
          </Button>
        )}
        {result !== undefined && result !== null && result !== '' && (
          <IconButton
            icon={copied ? 'check' : 'copy'}
            label={copied ? 'Copied' : 'Copy Result'}
            onClick={copy}
          />
        )}
      </div>
      {asking.busy && (
        <p class="line muted" role="status">
          <ProgressRing label="Working" />
          Asking the model for a fix…
        </p>
      )}
      {proposed && <ProposedFix fix={proposed} onApply={apply} onDiscard={() => setFix(null)} />}
      <ErrorBanner error={task.error ?? asking.error} />
    </>
  );
}

function ProposedFix({
  fix,
  onApply,
  onDiscard,
}: {
  fix: Fix;
  onApply(): void;
  onDiscard(): void;
}): JSX.Element {
  const lines = useMemo(() => linesBetween(fix.before, fix.after), [fix]);
  return (
    <div class="card fix" role="group" aria-label="Suggested fix">
      <h3 title={fix.file}>Suggested change to {fileName(fix.file)}</h3>
      <Markdown text={fix.explanation} />
      <DiffView lines={lines} label="The suggested change" whole />
      <div class="row">
        <Button onClick={onApply}>Apply Fix</Button>
        <Button secondary onClick={onDiscard}>
          Discard
        </Button>
        <span class="muted">Nothing is changed until you apply it.</span>
      </div>
    </div>
  );
}
