import { HOUR, SECOND } from '../../schema/units.ts';
import type { Services } from '../services.ts';
import { forgetOldRepeatKeys } from './repeats.ts';

const FIRST_PRUNING = 10 * SECOND;
/** A flood is pruned by its number of runs, long before the hour is up. */
const RUNS_BETWEEN_PRUNINGS = 10_000;
const BYTES_A_RECORD = 600;

/** Each automation keeps its last success, which `previous.result` and the notify rules compare with. */
const PRUNABLE = `ticket IS NULL AND number NOT IN (SELECT max(number) FROM runs WHERE status = 'ran' GROUP BY key)`;

/** Removes the oldest runs that are over, until the limits on count, age and disk hold. */
export async function prune({ store, runs, clock, config }: Services): Promise<void> {
  const { age, runs: most, disk } = config.current.retention;
  await store.write(() => {
    const removeAny = (where: string, ...parameters: (string | number)[]): void => {
      if (runs.rows.value(`SELECT 1 FROM runs WHERE ${where} LIMIT 1`, ...parameters))
        runs.remove(where, ...parameters);
    };
    for (const [key] of runs.rows.query<[string]>(
      'SELECT key FROM runs GROUP BY key HAVING count(*) > ?',
      most,
    )) {
      const newestSurplus = runs.rows.value<number>(
        'SELECT number FROM runs WHERE key = ? AND ticket IS NULL ORDER BY number DESC LIMIT 1 OFFSET ?',
        key,
        most,
      );
      const kept = runs.history({ automation: key, statuses: ['ran'], limit: 1 })[0]?.number ?? 0;
      if (newestSurplus)
        removeAny('key = ? AND number <= ? AND number != ? AND ticket IS NULL', key, newestSurplus, kept);
    }
    removeAny(`at < ? AND ${PRUNABLE}`, clock.now() - age);
    const pastCap = runs.rows.value<number>(`SELECT total(bytes + ${BYTES_A_RECORD}) > ? FROM runs`, disk)
      ? runs.rows.value<number>(
          `SELECT max(number) FROM (SELECT number, total(bytes + ${BYTES_A_RECORD}) OVER (ORDER BY number DESC) AS used FROM runs) WHERE used > ?`,
          disk,
        )
      : undefined;
    if (pastCap) removeAny(`number <= ? AND ${PRUNABLE}`, pastCap);
    forgetOldRepeatKeys(store, clock.now());
  });
  await runs.parts.sweep((runId) => runs.get(runId) !== undefined);
}

export function keepPruning(services: Services): void {
  const { clock, events, config, signal } = services;
  let cancel = clock.after(FIRST_PRUNING, pruneNow);
  let runsSince = 0;
  let bytesSince = 0;

  function pruneNow(): void {
    runsSince = bytesSince = 0;
    cancel = clock.after(HOUR, pruneNow);
    prune(services).catch(services.report);
  }

  events.on('runEnded', ({ bytes }) => {
    bytesSince += bytes;
    if (++runsSince < RUNS_BETWEEN_PRUNINGS && bytesSince < config.current.retention.disk / 10) return;
    runsSince = bytesSince = 0;
    cancel();
    cancel = clock.after(0, pruneNow);
  });
  signal.addEventListener('abort', () => cancel());
}
