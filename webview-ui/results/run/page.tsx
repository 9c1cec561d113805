import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { splitKey } from '../../../src/schema/identity.ts';
import { isOver, type Run } from '../../../src/schema/run.ts';
import {
  anchorOf,
  type Anchor,
  type ResultsPage,
  type RunInput,
} from '../../../src/schema/webview/results.ts';
import { Banner, Button, IconButton, Link, useKept, usePageCalls } from '../../controls/index.ts';
import { useTask } from '../hooks.ts';
import { ErrorBanner } from '../status.tsx';
import { host } from './host.ts';
import { Reply } from './reply.tsx';
import './run.css';
import { Turn } from './turn.tsx';
import { useScrollAnchor } from './use-scroll-anchor.ts';
import { useThread } from './use-thread.ts';

export function RunPage({ input }: { input: RunInput }): JSX.Element {
  const [kept, show] = useKept('shown', input);
  const shown = kept.askedAt >= input.askedAt ? kept : input;
  usePageCalls<ResultsPage>({ show });
  return (
    <ThreadPage
      key={`${shown.anchor.id} ${shown.askedAt}`}
      anchor={shown.anchor}
      name={shown.name}
      saved={!splitKey(input.key).id.startsWith('drafts/')}
      onShow={(run) => show({ ...shown, anchor: anchorOf(run) })}
    />
  );
}

interface ThreadProps {
  anchor: Anchor;
  name: string;
  /** False for a test run, which has no definition to edit or to run again. */
  saved: boolean;
  onShow(run: Run): void;
}

function ThreadPage({ anchor, name, saved, onShow }: ThreadProps): JSX.Element {
  const thread = useThread(anchor);
  const { runs, newest } = thread;
  const task = useTask();
  const opened = runs.find(({ id }) => id === anchor.id);
  const last = runs.at(-1);
  const streaming = runs.some((run) => !isOver(run));
  const { scroller, followEnd } = useScrollAnchor(
    anchor.id,
    opened && opened === last && !isOver(opened),
    streaming,
  );
  const answering = runs.some(({ cause, status }) => cause === 'reply' && status === 'running');
  const replyTo = runs.findLast((run) => run.model !== null && isOver(run));

  const unread = runs.filter((run) => run.unread).map(({ id }) => id);
  useEffect(() => {
    if (unread.length > 0) host.markRead(unread).catch(() => undefined);
  }, [unread.join()]);

  function started(run: Run): void {
    if (run.thread === last?.thread && !newest) followEnd();
    else onShow(run);
  }

  return (
    <div class="run-page">
      <header class="page-header">
        <div class="page-title">
          <h1 title={name}>{name}</h1>
        </div>
        {saved && (
          <IconButton
            icon="history"
            label="Show History"
            onClick={() => task.start(() => host.showHistory())}
          />
        )}
        {saved && <IconButton icon="edit" label="Edit" onClick={() => task.start(() => host.edit())} />}
      </header>
      <main ref={scroller} tabIndex={0} aria-label="Conversation">
        <div class="thread">
          <ErrorBanner error={thread.error ?? task.error} />
          {thread.loaded && !opened && !thread.error && (
            <Banner kind="info">
              This run has no record of its own any more. It was counted with like skips, or removed from the
              history.
            </Banner>
          )}
          {thread.hasEarlier && (
            <Button secondary repeats class="earlier" icon="fold-up" onClick={thread.showEarlier}>
              Show Earlier Runs
            </Button>
          )}
          {runs.map((run) => (
            <Turn key={run.id} run={run} saved={saved} onStarted={started} />
          ))}
          {newest && (
            <Banner kind="info">
              This thread has gone on. <Link onClick={() => onShow(newest)}>Show its newest runs</Link>
            </Banner>
          )}
        </div>
      </main>
      {saved && replyTo && !newest && (
        <Reply key={replyTo.thread} to={replyTo} answering={answering} onStarted={started} />
      )}
    </div>
  );
}
