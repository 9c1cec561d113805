import { DEFAULT_RETRY } from '../../schema/defaults.ts';
import type { Retry } from '../../schema/files/action.ts';
import { DAY } from '../../schema/units.ts';
import type { RunError } from '../run-error.ts';

/**
 * How long to wait before another attempt, or undefined if there is none. By default only a passing
 * fault is retried, and only if nothing could happen twice. A file that sets `attempts` or `after`
 * asks for any failure to be retried.
 */
export function retryDelay(
  retry: Retry,
  attempt: number,
  error: RunError,
  hadEffects: boolean,
): number | undefined {
  if ((error.details.status ?? 'failed') !== 'failed') return undefined;
  const mayResume = retry.interrupted && error.reason === 'interrupted';
  const asked = mayResume || retry.attempts !== undefined || retry.after !== undefined;
  if (!asked && (!error.details.passing || hadEffects)) return undefined;
  if (attempt >= (retry.attempts ?? DEFAULT_RETRY.attempts)) return undefined;
  const delays = retry.after?.length ? retry.after : DEFAULT_RETRY.after;
  return Math.max(
    delays[Math.min(attempt, delays.length) - 1]!,
    Math.min(error.details.retryAfter ?? 0, DAY),
  );
}
