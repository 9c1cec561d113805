import type { Listener, Subscription } from '../../schema/rpc/engine.ts';
import type { Entry, Run } from '../../schema/run.ts';
import type { Services } from '../services.ts';
import { problemOf, rowOf, statusOf } from './rows.ts';

const INTERVAL = 100;
const MOST_RUNS = 50;
const MOST_LOG_LINES = 200;
/** A window parses each update on the thread that all extensions share. */
const MOST_ROWS = 250;

/** Calls `send` soon after each `request`, but not more often than the interval. It keeps real time. */
function throttled(interval: number, send: () => void, signal: AbortSignal, sentAt = -Infinity): () => void {
  let timer: NodeJS.Timeout | undefined;
  signal.addEventListener('abort', () => clearTimeout(timer));
  return () => {
    timer ??= setTimeout(
      () => {
        timer = undefined;
        sentAt = performance.now();
        if (!signal.aborted) send();
      },
      Math.max(0, sentAt + interval - performance.now()),
    );
  };
}

function listen(services: Services, signal: AbortSignal): Services['events']['on'] {
  return ((name: 'log', listener: () => void) => {
    signal.addEventListener('abort', () => services.events.off(name, listener));
    return services.events.on(name, listener);
  }) as Services['events']['on'];
}

/** Gathers what changes into updates for one client, until `signal` ends it. */
export function sendUpdates(
  services: Services,
  client: Listener,
  { allRuns, onlyProblems }: Subscription,
  signal: AbortSignal,
): void {
  const { automations, store } = services;
  const keys = new Set(automations.all().map(({ source }) => source.key));
  const runs = new Map<string, Run>();
  const troubled = new Set<string>();
  let log: string[] = [];
  let historyChanged = true;
  let libraryChanged = true;

  function isOfInterest(key: string): boolean {
    const automation = automations.get(key);
    if (!onlyProblems || !automation) return true;
    return problemOf(automation, services) ? Boolean(troubled.add(key)) : troubled.delete(key);
  }

  function send(): void {
    const chosen = [...keys].filter(isOfInterest);
    const update = {
      runs: [...runs.values()],
      historyChanged,
      libraryChanged,
      log,
      status: statusOf(services),
    };
    keys.clear();
    runs.clear();
    log = [];
    historyChanged = libraryChanged = false;
    do {
      const part = chosen.splice(0, MOST_ROWS);
      const rows = part
        .flatMap((key) => automations.get(key) ?? [])
        .map((automation) => rowOf(automation, services));
      const rest =
        chosen.length > 0
          ? { runs: [], log: [], historyChanged: false, libraryChanged: false, more: true }
          : {};
      client.updated({
        ...update,
        ...rest,
        automations: rows,
        removed: part.filter((key) => !automations.get(key)),
      });
    } while (chosen.length > 0);
  }

  const request = throttled(INTERVAL, send, signal, performance.now());
  const rowsChanged = (changed = automations.all().map(({ source }) => source.key)): void => {
    for (const key of changed) keys.add(key);
    request();
  };
  const everythingChanged = (): void => {
    historyChanged = true;
    runs.clear();
    rowsChanged();
  };
  const on = listen(services, signal);
  on('rowsChanged', rowsChanged);
  on('runChanged', (run) => {
    runs.delete(run.id);
    runs.set(run.id, run);
    if (!allRuns && runs.size > MOST_RUNS) historyChanged = runs.delete(runs.keys().next().value!);
    rowsChanged(automations.get(run.key) ? [run.key] : []);
  });
  on('historyChanged', () => {
    historyChanged = true;
    request();
  });
  on('definitionsChanged', () => {
    libraryChanged = true;
    request();
  });
  on('log', (line) => {
    if (log.length < MOST_LOG_LINES) log.push(line);
    request();
  });
  store.on('problemChanged', everythingChanged);
  signal.addEventListener('abort', () => store.off('problemChanged', everythingChanged));
  // Nobody waits for a server's list of problems, so what was sent to it while it was down goes first.
  if (onlyProblems) request();
  else send();
}

/** Sends a followed run's entries in small batches. Gives what ends that. */
export function sendEntries(services: Services, runId: string, take: (entries: Entry[]) => void): () => void {
  const controller = new AbortController();
  let entries: Entry[] = [];
  const send = (): void => {
    if (entries.length > 0) take(entries);
    entries = [];
  };
  const request = throttled(INTERVAL / 4, send, controller.signal);
  const on = listen(services, controller.signal);
  on('entry', (id, entry) => {
    if (id !== runId) return;
    entries.push(entry);
    request();
  });
  // A run's last entries reach the client before the news that it is over.
  on('runChanged', (run) => run.id === runId && queueMicrotask(send));
  return () => controller.abort();
}
