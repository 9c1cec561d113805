import { isOver } from '../../schema/run.ts';
import { HOUR, SECOND } from '../../schema/units.ts';
import type { Services } from '../services.ts';
import { forgetOldRepeatKeys } from './repeats.ts';

const FIRST_PRUNING = 10 * SECOND;
/** A flood is trimmed as it goes, long before the hour is up. That keeps the store, and its snapshots, small. */
const RUNS_BETWEEN_TRIMS = 500;
const BYTES_A_RECORD = 600;

/** Each automation keeps its last success, which `previous.result` and the notify rules compare with. */
const PRUNABLE = `ticket IS NULL AND number NOT IN (SELECT max(number) FROM runs WHERE status = 'ran' GROUP BY key)`;

function removeAny({ runs }: Services, where: string, ...parameters: (string | number)[]): void {
  if (runs.rows.value(`SELECT 1 FROM runs WHERE ${where} LIMIT 1`, ...parameters))
    runs.remove(where, ...parameters);
}

/** Keeps one automation within the limit on count. */
function trim(services: Services, key: string): void {
  const { runs, config } = services;
  const newestSurplus = runs.rows.value<number>(
    'SELECT number FROM runs WHERE key = ? AND ticket IS NULL ORDER BY number DESC LIMIT 1 OFFSET ?',
    key,
    config.current.retention.runs,
  );
  if (!newestSurplus) return;
  const kept = runs.history({ automation: key, statuses: ['ran'], limit: 1 })[0]?.number ?? 0;
  removeAny(services, 'key = ? AND number <= ? AND number != ? AND ticket IS NULL', key, newestSurplus, kept);
}

/** Removes the oldest runs that are over, until the limits on count, age and disk hold. */
async function prune(services: Services): Promise<void> {
  const { store, runs, clock, config } = services;
  const { age, runs: most, disk } = config.current.retention;
  await store.write(() => {
    const crowded = runs.rows.query<[string]>('SELECT key FROM runs GROUP BY key HAVING count(*) > ?', most);
    for (const [key] of crowded) trim(services, key);
    removeAny(services, `at < ? AND ${PRUNABLE}`, clock.now() - age);
    const pastCap = runs.rows.value<number>(`SELECT total(bytes + ${BYTES_A_RECORD}) > ? FROM runs`, disk)
      ? runs.rows.value<number>(
          `SELECT max(number) FROM (SELECT number, total(bytes + ${BYTES_A_RECORD}) OVER (ORDER BY number DESC) AS used FROM runs) WHERE used > ?`,
          disk,
        )
      : undefined;
    if (pastCap) removeAny(services, `number <= ? AND ${PRUNABLE}`, pastCap);
    forgetOldRepeatKeys(store, clock.now());
  });
  await runs.sweepFiles();
}

export function keepPruning(services: Services): void {
  const { clock, events, config, signal, store, runs } = services;
  let cancel = clock.after(FIRST_PRUNING, pruneNow);
  const runsSince = new Map<string, number>();
  let ended = 0;
  const added = (): number => runs.bytesAdded + ended * BYTES_A_RECORD;
  let addedAtPruning = 0;

  function pruneNow(): void {
    addedAtPruning = added();
    cancel = clock.after(HOUR, pruneNow);
    prune(services).catch(services.report);
  }

  function countRecordOf(key: string): void {
    const count = (runsSince.get(key) ?? 0) + 1;
    const isDue = count >= Math.max(RUNS_BETWEEN_TRIMS, config.current.retention.runs / 2);
    runsSince.set(key, isDue ? 0 : count);
    if (isDue) clock.after(0, () => store.writeSoon(() => trim(services, key)));
    ended++;
  }

  events.on('runChanged', (run) => {
    if (isOver(run) && run.count === 1) countRecordOf(run.key);
    if (added() - addedAtPruning < config.current.retention.disk / 10) return;
    addedAtPruning = added();
    cancel();
    cancel = clock.after(0, pruneNow);
  });
  signal.addEventListener('abort', () => cancel());
}
