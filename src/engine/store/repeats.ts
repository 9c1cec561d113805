import { DAY } from '../../schema/units.ts';
import { hashOf } from '../disk.ts';
import type { Store } from './store.ts';

/** Stripe, the slowest sender, can resend for 30 days. */
const REMEMBER_FOR = 31 * DAY;
const MOST_REMEMBERED = 200_000;

/** A sender chooses the key, so it may be long or hold what SQLite's text can't. */
const stored = (repeatKey: string): string =>
  /^[ -~]{1,64}$/.test(repeatKey) ? repeatKey : hashOf(repeatKey);

export function isRepeat(store: Store, key: string, repeatKey: string): boolean {
  return (
    store.value('SELECT 1 FROM repeats WHERE key = ? AND repeat_key = ?', key, stored(repeatKey)) !==
    undefined
  );
}

export function rememberRepeatKey(store: Store, key: string, repeatKey: string, now: number): void {
  store.change('INSERT OR REPLACE INTO repeats VALUES (?, ?, ?)', key, stored(repeatKey), now);
}

export function forgetOldRepeatKeys(store: Store, now: number): void {
  for (const [key, count, oldest] of store.rows<[string, number, number]>(
    'SELECT key, count(*), min(at) FROM repeats GROUP BY key',
  )) {
    const surplus =
      count > MOST_REMEMBERED
        ? store.value<number>(
            'SELECT at FROM repeats WHERE key = ? ORDER BY at DESC LIMIT 1 OFFSET ?',
            key,
            MOST_REMEMBERED,
          )!
        : 0;
    const cutoff = Math.max(now - REMEMBER_FOR, surplus);
    if (oldest < cutoff) store.change('DELETE FROM repeats WHERE key = ? AND at < ?', key, cutoff);
  }
}
