import { DEFAULT_RETRY } from '../../schema/defaults.ts';
import type { Run } from '../../schema/run.ts';
import { isoTime } from '../clock.ts';
import { endLeftovers } from '../processes/leftovers.ts';
import type { Services } from '../services.ts';
import { ENGINE, State } from '../store/state.ts';
import { announce } from './conclude.ts';
import type { Job, Ticket } from './job.ts';

const unannounced = ({ store }: Services): State => new State(store, ENGINE, 'interrupted');

/** Settles the runs that the last engine was cut off in, once their processes are gone. */
export async function recoverInterrupted(services: Services): Promise<void> {
  const unfinished = services.runs.unfinished();
  await endLeftovers(
    services,
    unfinished.filter(({ run }) => run.started_at !== null).map(({ run }) => run.id),
  );
  const interrupted = unfinished.filter(({ run }) => run.status === 'running');
  if (interrupted.length > 0)
    await services.store.write(() => interrupted.forEach((job) => settle(services, job)));
}

function settle(services: Services, { run, ticket }: Job): void {
  const attempts = ticket.resumable ?? (ticket.effects || run.cause === 'test' ? 1 : DEFAULT_RETRY.attempts);
  if (run.attempt < attempts) {
    const detail = 'It was interrupted, and starts again';
    return services.runs.update(
      { ...run, status: 'queued', reason: 'retrying', detail, attempt: run.attempt + 1 },
      ticket,
    );
  }
  const failed: Run = {
    ...run,
    status: 'failed',
    reason: 'interrupted',
    detail: null,
    error: `The engine stopped during this run. ${ticket.effects ? 'It may have done part of its work, so it was not started again' : 'It has no attempt left'}`,
    finished_at: isoTime(services.clock.now()),
  };
  services.runs.update(failed, undefined, services.runs.parts.bytesInFolder(run));
  unannounced(services).set(run.id, ticket);
}

/** An interrupted run's notice and failure handlers wait until its definition, and the triggers, are there. */
export function announceInterrupted(services: Services): void {
  const state = unannounced(services);
  for (const [runId, ticket] of state.entries<Ticket>()) {
    const run = services.runs.get(runId);
    const plan = run && services.automations.planOf({ run, ticket });
    if (run && !plan) continue;
    services.store.writeSoon(() => {
      state.delete(runId);
      if (run && plan)
        announce(services, plan, { run, result: null, failure: {}, counts: ticket.counts, bytes: 0 });
    });
  }
}
