import type { Run } from '../../schema/run.ts';
import { isoTime } from '../clock.ts';
import type { Services } from '../services.ts';

/**
 * If the automation's record before `skip` is a like skip, counts this one into it and gives it.
 * The shared record shows the newest detail and event.
 */
export function mergeSkip({ runs }: Services, skip: Run, eventJson?: string): Run | undefined {
  const like = runs.before(skip.key, skip.number);
  if (like?.status !== 'skipped' || like.cause !== 'trigger' || skip.cause !== 'trigger') return undefined;
  if (like.reason !== skip.reason || like.condition !== skip.condition) return undefined;
  const { detail, scheduled_for, finished_at } = skip;
  const merged = { ...like, detail, scheduled_for, finished_at, count: like.count + skip.count };
  runs.update(merged);
  if (eventJson !== undefined) runs.replaceEvent({ ...skip, number: merged.number }, eventJson);
  return merged;
}

export type Skip = Pick<Run, 'reason' | 'detail'> & Partial<Pick<Run, 'condition' | 'count'>>;

export function asSkipped(run: Run, skip: Skip, now: number): Run {
  const notify_reason = 'A skipped run sends no notice';
  return { ...run, ...skip, status: 'skipped', finished_at: isoTime(now), notify_reason };
}

/** Records an occurrence that was never queued. */
export function recordSkip(services: Services, blank: Run, skip: Skip, eventJson: string): Run {
  const run = asSkipped(blank, skip, services.clock.now());
  const merged = mergeSkip(services, run, eventJson);
  if (!merged) services.runs.add({ run, ticket: { counts: {} } }, eventJson, []);
  return merged ?? run;
}
