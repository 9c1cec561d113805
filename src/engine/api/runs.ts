import { UserError } from '../../schema/errors.ts';
import { keyOf, splitKey } from '../../schema/identity.ts';
import { offline } from '../../schema/rpc/calls.ts';
import type { Listener } from '../../schema/rpc/engine.ts';
import type { HistoryQuery, RunsApi } from '../../schema/rpc/runs.ts';
import { isOver, type Run, type RunDetail } from '../../schema/run.ts';
import { runAgain, runNow, runWorkflow } from '../queue/by-hand.ts';
import { stopRuns } from '../queue/stop.ts';
import type { Services } from '../services.ts';
import { PageReadings } from './page-readings.ts';
import { sendEntries } from './updates.ts';

const trial = (): Promise<typeof import('../queue/trial.ts')> => import('../queue/trial.ts');

export function runsApi(services: Services, client: Listener, signal: AbortSignal): RunsApi {
  const { runs, automations, catalog, queue, store, events } = services;
  const followed = new Map<string, () => void>();
  signal.addEventListener('abort', () => followed.forEach((stop) => stop()));
  const readings = new PageReadings(services, signal);

  function find(runId: string): Run {
    const run = runs.get(runId);
    if (!run) throw new UserError(`There is no run "${runId}"`, 'usage');
    return run;
  }

  /** A record of a refused delivery or an empty batch holds no event, and its action would run on empty values. */
  function withEvent(runId: string): Run {
    const run = find(runId);
    if (run.status !== 'skipped' || run.reason === 'missed_skipped' || runs.parts.event(run).fired_at)
      return run;
    throw new UserError(`That record holds no event to run again: ${run.detail}`);
  }

  function peek(runId: string): Pick<RunDetail, 'run' | 'name'> {
    const run = find(runId);
    const name =
      automations.get(run.key)?.plan?.automation.name ?? splitKey(run.key).id.replace(/^\w+\//, '');
    return { run, name };
  }

  function detailOf(runId: string): RunDetail {
    const { run, name } = peek(runId);
    const pending = isOver(run) ? [] : (queue.attemptOf(runId)?.transcript.pending() ?? []);
    return {
      run: runs.parts.whole(run),
      name,
      event: runs.parts.event(run),
      entries: [...runs.parts.entries(run), ...pending],
    };
  }

  /** History outlives a removed file and a closed workspace, so a key with records needs no definition. */
  function keyWithHistory(ref: string): string {
    const hasFile = catalog.shelves.all('automation').some(({ id }) => id === ref);
    const recorded = hasFile
      ? undefined
      : [ref, keyOf('home', ref)].find((key) => runs.before(key, Number.MAX_SAFE_INTEGER));
    return recorded ?? automations.find(ref).source.key;
  }

  function withKeys({ automation, workflow, agent, ...query }: HistoryQuery): HistoryQuery {
    return {
      ...query,
      automation: automation && keyWithHistory(automation),
      workflow: workflow && catalog.find('workflow', workflow).key,
      agent: agent && catalog.find('agent', agent).key,
    };
  }

  function endOf(runId: string): Promise<Run> {
    return new Promise((resolve, reject) => {
      const stopListening = (): void => {
        events.off('runChanged', onChange);
        signal.removeEventListener('abort', onAbort);
      };
      const onChange = (run: Run): void => {
        if (run.id !== runId || !isOver(run)) return;
        stopListening();
        resolve(run);
      };
      const onAbort = (): void => {
        stopListening();
        reject(offline('The engine stopped before the run ended'));
      };
      events.on('runChanged', onChange);
      signal.addEventListener('abort', onAbort);
    });
  }

  async function waitFor(runId: string): Promise<Run> {
    for (;;) {
      const found = find(runId);
      const run = isOver(found) ? found : await endOf(runId);
      // Only what is on disk counts as over.
      if (await store.synced()) return runs.parts.whole(run);
    }
  }

  return {
    history: async (query) => runs.history(withKeys(query)),
    peek: async (runId) => peek(runId),
    getRun: async (runId) => detailOf(runId),
    async follow(runId) {
      const detail = detailOf(runId);
      followed.get(runId)?.();
      followed.set(
        runId,
        sendEntries(services, runId, (entries) => client.entries(runId, entries)),
      );
      return detail;
    },
    openReading: async (runId) => readings.open(detailOf(runId)),
    read: (reading) => readings.read(reading),
    closeReading: async (reading) => readings.close(reading),
    waitFor,
    runNow: async (ref) => runNow(services, automations.find(ref)),
    runWorkflow: (ref, inputs) => runWorkflow(services, ref, inputs),
    testRun: async (subject, event = {}) => (await trial()).testRun(services, subject, event),
    preview: async (subject, event = {}) => (await trial()).preview(services, subject, event),
    replay: async (runId) => runAgain(services, withEvent(runId), { cause: 'replay' }),
    retry: async (runId) => runAgain(services, withEvent(runId), { cause: 'retry', retryOf: runId }),
    async reply(runId, text) {
      const past = find(runId);
      if (past.model === null)
        throw new UserError('No model took part in that run, so there is nobody to reply to');
      return runAgain(services, past, { cause: 'reply', reply: text, thread: past.thread, judged: true });
    },
    async stop(target) {
      if (!target) return stopRuns(services, queue.keys());
      const run = runs.get(target);
      return run ? stopRuns(services, [run.key], run.id) : stopRuns(services, [keyWithHistory(target)]);
    },
    markRead: (runIds) =>
      store.write(() => {
        if (runIds === 'all') return runs.markAllRead();
        for (const run of runIds.map((id) => runs.get(id)))
          if (run?.unread) runs.update({ ...run, unread: false });
      }),
  };
}
