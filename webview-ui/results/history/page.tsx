import type { JSX } from 'preact';
import type { HistoryQuery } from '../../../src/schema/rpc/runs.ts';
import type { HistoryInput } from '../../../src/schema/webview/results.ts';
import { Button, Dropdown, Icon, TextField, useKept } from '../../controls/index.ts';
import { useSettled, useTask } from '../hooks.ts';
import { ErrorBanner } from '../status.tsx';
import './history.css';
import { Overview } from './overview.tsx';
import { RunTable } from './table.tsx';
import { host, useHistory } from './use-history.ts';

const TYPING_PAUSE = 200;

const FILTERS = {
  all: { label: 'All runs', query: {} },
  ran: { label: 'Ran', query: { statuses: ['ran'] } },
  skipped: { label: 'Skipped', query: { statuses: ['skipped'] } },
  failed: { label: 'Failed', query: { statuses: ['failed'] } },
  stopped: { label: 'Stopped', query: { statuses: ['stopped'] } },
  active: { label: 'Running or waiting', query: { statuses: ['running', 'queued'] } },
  unread: { label: 'Unread', query: { unread: true } },
} satisfies Record<string, { label: string; query: Partial<HistoryQuery> }>;

type Filter = keyof typeof FILTERS;

const OPTIONS = Object.entries(FILTERS).map(([value, { label }]) => ({ value: value as Filter, label }));

export function HistoryPage({ input: { scope, name } }: { input: HistoryInput }): JSX.Element {
  const [filter, setFilter] = useKept<Filter>('filter', 'all');
  const [typed, setTyped] = useKept('search', '');
  const search = useSettled(typed.trim(), TYPING_PAUSE);
  const history = useHistory({ ...FILTERS[filter].query, search: search || undefined });
  const task = useTask();
  const open = (runId: string): void => task.start(() => host.openRun(runId));
  const narrowed = filter !== 'all' || search !== '';
  const kind = scope.workflow ? 'workflow' : scope.agent ? 'agent' : 'automation';
  const showAll = (): void => {
    setFilter('all');
    setTyped('');
  };

  return (
    <main class="history">
      <header class="page-header">
        <div class="page-title">
          <h1 title={name}>{name ?? 'History'}</h1>
          <p class="muted">{name ? `Runs of this ${kind}, newest first` : 'All runs, newest first'}</p>
        </div>
        {(scope.automation ?? scope.workflow) && (
          <Button secondary icon="play" onClick={() => task.start(() => host.runNow())}>
            Run Now
          </Button>
        )}
      </header>
      <ErrorBanner error={history.error ?? task.error} />
      <Overview runs={history.runs} charts={name !== undefined} onOpen={open} />
      <div class="filters" role="search">
        <TextField
          label="Search runs"
          icon="search"
          placeholder="Search runs"
          value={typed}
          onInput={setTyped}
        />
        <Dropdown<Filter> label="Show" value={filter} options={OPTIONS} onChange={setFilter} />
      </div>
      {history.runs.length > 0 && (
        <RunTable key={history.query} history={history} named={!scope.automation} onOpen={open} />
      )}
      {history.runs.length === 0 && history.complete && !history.error && (
        <div class="empty" role="status">
          <Icon name={narrowed ? 'filter' : 'history'} />
          <h2>{narrowed ? 'No runs match' : 'Nothing has run yet'}</h2>
          {narrowed ? (
            <Button secondary onClick={showAll}>
              Show All Runs
            </Button>
          ) : (
            <p class="muted">Each time that something is due, a record here says whether it ran, and why.</p>
          )}
        </div>
      )}
    </main>
  );
}
