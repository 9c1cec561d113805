import { setTimeout as sleep } from 'node:timers/promises';
import type { ClientApi } from '../schema/rpc/engine.ts';
import { SECOND } from '../schema/units.ts';
import { offline } from '../schema/rpc/calls.ts';
import { connectToHome, type Connection } from './connection.ts';

const PATIENCE = 15 * SECOND;

export interface Reached extends Omit<Connection, 'close'> {
  /** If this process became the owner, resolves once the runs that it started are over and the lock is free. */
  finish(): Promise<void>;
  /** Like `finish`, but cuts those runs off. */
  abandon(): Promise<void>;
}

/** Connects to the home's engine. If there is none, this process owns it briefly. */
export async function reachEngine(home: string, client: Partial<ClientApi> = {}): Promise<Reached> {
  const signal = AbortSignal.timeout(PATIENCE);
  while (!signal.aborted) {
    const connection = await connectToHome(home, { client, signal });
    if (connection)
      return {
        ...connection,
        finish: async () => connection.close(),
        abandon: async () => connection.close(),
      };
    const { Host } = await import('./owner/host.ts');
    const host = await Host.tryStart({ home, owner: 'brief' });
    const own = host && (await connectToHome(home, { client, self: { owner: 'brief' } }));
    if (host && own) return { ...own, finish: () => host.closeWhenDone(), abandon: () => host.close() };
    await host?.close();
    await sleep(20);
  }
  throw offline(
    `The process that owns ${home} does not answer. It may be suspended or stuck: resume or end it`,
  );
}
