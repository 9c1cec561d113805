import { RunError } from '../run-error.ts';
import type { Services } from '../services.ts';

const STOPPED = { reason: 'stopped', detail: 'It was stopped' };

/** Stops these automations' waiting and running runs, or only the one with `runId`. Gives how many. */
export async function stopRuns(
  { queue, store, automations }: Services,
  keys: string[],
  runId?: string,
): Promise<number> {
  const chosen = (id: string): boolean => runId === undefined || id === runId;
  const waiting = keys.flatMap((key) => queue.waitingOf(key)).filter(({ run }) => chosen(run.id));
  const active = keys.flatMap((key) => queue.activeOf(key)).filter(({ id }) => chosen(id));
  await Promise.all([
    store.write(() => waiting.forEach((job) => queue.skip(job, STOPPED, 'stopped'))),
    ...active.map((attempt) =>
      queue.abort(attempt, new RunError(STOPPED.reason, STOPPED.detail, { status: 'stopped' })),
    ),
  ]);
  for (const key of keys) automations.runEnded(key);
  return waiting.length + active.length;
}
