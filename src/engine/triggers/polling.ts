/** When feeds and pages are checked, and what their row says of it. */
import { messageOf } from '../../schema/errors.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../schema/units.ts';
import { wallClock } from '../../schema/zoned-time.ts';
import type { Cancel } from '../clock.ts';
import type { TriggerContext, TriggerStatus } from './trigger.ts';
import { NetError } from '../net/errors.ts';
import { SecretOutOfReach } from '../net/source.ts';

/** A fault that may pass needs attention once it has come this often in a row. */
const PATIENCE = 3;

export interface Polled {
  /** Starts the name of all that it keeps in the state. It changes with whatever voids that. */
  prefix: string;
  /** Leads its faults on the row. */
  label?: string;
  /** Gives a remark for the row, if it has one. */
  check(): Promise<string | undefined>;
}

interface LastCheck {
  at: number;
  /** The server's Retry-After. */
  notBefore?: number;
  remark?: string;
  fault?: { message: string; count: number; passing: boolean; firstWait?: number };
}

function faultOf(error: unknown, before: LastCheck | undefined): LastCheck['fault'] {
  const count = (before?.fault?.count ?? 0) + 1;
  const message = messageOf(error);
  if (error instanceof SecretOutOfReach) return { message, count: 1, passing: false, firstWait: 5 * SECOND };
  const passing = error instanceof NetError && error.passing;
  // A laptop that wakes without its network should not wait a whole day for the next daily check.
  return { message, count, passing, firstWait: passing && !error.status ? MINUTE : undefined };
}

function nextCheck({ at, fault, notBefore = 0 }: LastCheck, every: number): number {
  const longest = Math.max(every, Math.min(32 * every, HOUR));
  const wait = fault ? Math.min(every, fault.firstWait ?? every) * 2 ** (fault.count - 1) : every;
  return Math.max(at + Math.min(wait, longest), notBefore);
}

function statusOf(checks: Map<Polled, LastCheck>, every: number): TriggerStatus {
  const timeOf = (instant: number): string => wallClock(instant, undefined).time;
  const all = [...checks];
  const faults = all.flatMap(([{ label }, check]) => {
    if (!check.fault) return [];
    const { message, passing, count } = check.fault;
    const text = `${label ? `${label}: ` : ''}${message}. Next try at ${timeOf(nextCheck(check, every))}`;
    return [{ text, serious: !passing || count >= PATIENCE }];
  });
  const checked = `Checked at ${timeOf(Math.max(...all.map(([, { at }]) => at)))}`;
  const remarks = new Set(all.flatMap(([, { remark }]) => remark ?? []));
  return {
    text: faults[0]?.text ?? [checked, ...remarks].join(', '),
    problem: faults.find(({ serious }) => serious)?.text,
  };
}

/** Checks each of `polled` until the trigger stops. One that is slow or failing holds up no other. */
export async function keepPolling(context: TriggerContext, every: number, polled: Polled[]): Promise<void> {
  const { services, state, signal, news } = context;
  const { clock } = services;
  const prefixes = polled.map(({ prefix }) => prefix);
  // What happened during a pause starts nothing, and neither does what is on an address that is new.
  const stale = (state.get<string[]>('polled') ?? []).filter(
    (prefix) => news === 'enabled' || !prefixes.includes(prefix),
  );
  if (stale.length > 0 || state.get<string[]>('polled')?.join() !== prefixes.join()) {
    await context
      .commit(() => {
        for (const prefix of stale) state.clear(prefix);
        state.set('polled', prefixes);
      })
      .catch((error: unknown) => signal.aborted || services.report(error));
  }
  if (signal.aborted) return;

  const checks = new Map<Polled, LastCheck>();
  const timers = new Map<Polled, Cancel>();
  signal.addEventListener('abort', () => timers.forEach((cancel) => cancel()));

  const plan = (one: Polled, last: LastCheck, due: number): void => {
    checks.set(one, last);
    if (due <= clock.now()) return void check(one);
    context.setStatus(statusOf(checks, every));
    const onTime = clock.at(due, () => void check(one));
    // Should the clock be set back, the wait is still no longer than was meant.
    const atLatest = clock.after(due - clock.now() + SECOND, () => void check(one));
    timers.set(one, () => [onTime, atLatest].forEach((cancel) => cancel()));
  };

  const check = async (one: Polled): Promise<void> => {
    timers.get(one)?.();
    const last: LastCheck = { at: clock.now() };
    try {
      last.remark = await one.check();
    } catch (error) {
      last.at = clock.now();
      last.fault = faultOf(error, checks.get(one));
      last.fault!.message = services.secrets.mask.text(last.fault!.message);
      if (error instanceof NetError && error.retryAfter)
        last.notBefore = last.at + Math.min(error.retryAfter, DAY);
    }
    // If this is not kept, the next start only checks sooner.
    await context.commit(() => state.set(`${one.prefix}check`, last)).catch(() => undefined);
    // A check that outlasts `every` still shows its outcome, and leaves the server a pause.
    if (!signal.aborted) plan(one, last, Math.max(nextCheck(last, every), clock.now() + SECOND / 2));
  };

  context.setStatus({ text: 'Checking' });
  for (const one of polled) {
    const last = state.get<LastCheck>(`${one.prefix}check`);
    if (!last || last.at > clock.now()) void check(one);
    else plan(one, last, !news && !last.fault ? nextCheck(last, every) : (last.notBefore ?? 0));
  }
}
