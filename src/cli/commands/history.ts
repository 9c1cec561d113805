import { once } from 'node:events';
import { InvalidArgumentError, type Command } from 'commander';
import type { EngineApi, Update } from '../../schema/rpc/engine.ts';
import type { HistoryQuery } from '../../schema/rpc/runs.ts';
import { isOver, type Run, type RunStatus } from '../../schema/run.ts';
import { codeOf } from '../../schema/errors.ts';
import { untilAnEngineRuns, withEngine } from '../session.ts';
import { globalsOf, wholeNumber } from '../options.ts';
import { answer, print, printNote } from '../output.ts';
import {
  durationOf,
  lineOf,
  localTime,
  newlyEnded,
  STATUS_COLOURS,
  statusOf,
  summaryOf,
} from '../run-words.ts';
import { table, type Cell } from '../table.ts';

const DEFAULT_LIMIT = 50;
/** One reply stays small enough for the engine to make without a pause. */
const PAGE = 2000;

interface Options extends Pick<HistoryQuery, 'workflow' | 'agent' | 'search' | 'unread'> {
  limit: number;
  status?: RunStatus[];
  follow?: boolean;
  markRead?: boolean;
}

const STATUSES = Object.keys(STATUS_COLOURS) as RunStatus[];

function statusList(text: string, earlier: RunStatus[] = []): RunStatus[] {
  const given = text.toLowerCase().split(/[\s,]+/) as RunStatus[];
  if (given.every((status) => STATUSES.includes(status))) return [...earlier, ...given];
  throw new InvalidArgumentError(`Choose from ${STATUSES.join(', ')}.`);
}

async function read(api: EngineApi, query: HistoryQuery): Promise<Run[]> {
  const runs: Run[] = [];
  for (
    let page: Run[] | undefined;
    runs.length < query.limit && (page?.length ?? PAGE) === PAGE;
    runs.push(...page)
  ) {
    page = await api.history({
      ...query,
      before: runs.at(-1)?.number,
      limit: Math.min(PAGE, query.limit - runs.length),
    });
  }
  return runs;
}

function listed(runs: Run[]): Promise<string[]> {
  const cells = runs.map((run): Cell[] => [
    [run.id, 'dim'],
    localTime(run.started_at ?? run.finished_at ?? run.queued_at),
    run.automation,
    [statusOf(run), STATUS_COLOURS[run.status]],
    durationOf(run),
    run.notified ? 'yes' : '',
    summaryOf(run),
  ]);
  return table(
    ['run', 'time', 'automation', 'status', 'took', 'notice', 'result'],
    cells,
    'There are no runs to show.',
  );
}

/** Prints runs as they end, oldest first, through takeovers and while no engine runs. */
async function follow(command: Command, query: HistoryQuery): Promise<void> {
  const ended = newlyEnded('');
  let shownUntil = '';
  const show = (runs: Run[]): void => {
    for (const run of ended(runs)) {
      print(globalsOf(command).json ? JSON.stringify(run) : lineOf(run));
      if (run.finished_at! > shownUntil) shownUntil = run.finished_at!;
    }
  };
  // --limit is for the past alone: all that ended between two engines is shown.
  const missed = async (api: EngineApi): Promise<Run[]> => {
    const since = shownUntil;
    return (await read(api, { ...query, limit: PAGE })).filter((run) => (run.finished_at ?? '') >= since);
  };
  let engineNow: EngineApi | undefined;
  let printing = Promise.resolve();
  const updated = ({ runs }: Update): void => {
    const numbers = runs.filter(isOver).map(({ number }) => number);
    if (numbers.length === 0) return;
    // The engine applies the filters, so a followed run is judged as a listed one is.
    printing = printing
      .then(async () =>
        show((await engineNow!.history({ ...query, numbers, limit: numbers.length })).toReversed()),
      )
      .catch(() => undefined);
  };
  for (let first = true; ; first = false) {
    await withEngine(
      command,
      async (api, { engine, closed }) => {
        engineNow = api;
        if (engine.owner !== 'brief') await api.subscribe({ allRuns: true, onlyProblems: true });
        show((await (first ? read(api, query) : missed(api))).toReversed());
        if (engine.owner === 'brief')
          return void (first && printNote('Waiting for an engine to start', 'dim'));
        await closed;
      },
      { client: { updated } },
    ).catch((error: unknown) =>
      codeOf(error) === 'offline' && engineNow ? undefined : Promise.reject(error),
    );
    await untilAnEngineRuns();
  }
}

export function addHistory(program: Command): void {
  program
    .command('history [id]')
    .description('list runs, newest first')
    .option('--limit <n>', 'how many', wholeNumber, DEFAULT_LIMIT)
    .option('--status <list>', `only these, joined by commas: ${STATUSES.join(', ')}`, statusList)
    .option('--search <text>', 'only those with this text in their result, error or reason')
    .option('--workflow <id>', "a workflow's runs")
    .option('--agent <id>', "an agent's runs")
    .option('--unread', 'only results that called for a notice and were not opened')
    .option('--mark-read', 'mark the listed runs as read')
    .option('-f, --follow', 'keep printing runs as they end; with --json, one to a line')
    .action(
      (
        automation: string | undefined,
        { status, follow: following, markRead, ...filters }: Options,
        command: Command,
      ) => {
        const query = { ...filters, automation, statuses: status, whole: globalsOf(command).json };
        // Printing fails once a reader such as `head` has seen enough.
        if (following)
          return Promise.race([follow(command, query), once(process.stdout, 'error')]).then(() => undefined);
        return withEngine(command, async (api) => {
          const runs = await read(api, query);
          await answer(command, runs, () => listed(runs));
          if (markRead) await api.markRead(runs.map(({ id }) => id));
        });
      },
    );
}
