import { setTimeout as sleep } from 'node:timers/promises';
import type { EngineOptions } from '../../engine/engine.ts';
import { SECOND } from '../../schema/units.ts';
import { connectToHome, type Connection } from '../connection.ts';
import { Host } from './host.ts';

const OWNER_STARTING = 25;
/** After handing over, so that the one who asked gets the lock. */
const STEP_BACK = SECOND;

export interface StandByOptions extends EngineOptions {
  signal: AbortSignal;
  onOwning?(host: Host): Promise<void>;
  onStandingBy?(connection: Connection): void;
}

/** Owns the home's engine whenever nobody else does, until `signal` ends it. Rejects if the engine can't start. */
export async function ownOrStandBy({
  signal,
  onOwning,
  onStandingBy,
  ...options
}: StandByOptions): Promise<void> {
  const pause = (delay: number): Promise<void> => sleep(delay, undefined, { signal }).catch(() => undefined);
  let tookOver = options.tookOver ?? false;

  async function holdUntilClosed(held: { closed: Promise<void>; close(): unknown }): Promise<void> {
    const close = (): void => void held.close();
    if (signal.aborted) close();
    signal.addEventListener('abort', close);
    await held.closed;
    signal.removeEventListener('abort', close);
  }

  while (!signal.aborted) {
    const host = await Host.tryStart({ ...options, tookOver });
    if (host) {
      await onOwning?.(host).catch(async (error: unknown) => {
        await host.close();
        throw error;
      });
      await holdUntilClosed(host);
      tookOver = true;
      await pause(STEP_BACK);
      continue;
    }
    const connection = await connectToHome(options.home, { self: { owner: options.owner }, signal });
    if (!connection) {
      await pause(OWNER_STARTING);
      continue;
    }
    tookOver ||= connection.engine.owner !== 'brief';
    onStandingBy?.(connection);
    await holdUntilClosed(connection);
  }
}
