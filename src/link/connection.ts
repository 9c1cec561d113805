import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import { UserError } from '../schema/errors.ts';
import type { ClientApi, EngineApi } from '../schema/rpc/engine.ts';
import { Channel } from './channel.ts';
import { greetEngine, type Peer } from './handshake.ts';
import { readAddress } from './home.ts';
import { rpcOver } from '../schema/rpc/calls.ts';

export interface Connection {
  api: EngineApi;
  engine: Peer;
  closed: Promise<void>;
  close(): void;
}

export interface ConnectOptions {
  /** What the engine may call back. */
  client?: Partial<ClientApi>;
  /** Says that this process stands by to own the engine. */
  self?: Partial<Peer>;
  /** Gives up on an owner that does not answer, as a suspended one does not. */
  signal?: AbortSignal;
}

export async function connectOver(
  socket: Duplex,
  token: string,
  { client = {}, self, signal }: ConnectOptions,
): Promise<Connection> {
  const channel = new Channel(socket);
  const abandon = (): void => void socket.destroy();
  if (signal?.aborted) abandon();
  signal?.addEventListener('abort', abandon);
  const engine = await greetEngine(channel, token, self).finally(() =>
    signal?.removeEventListener('abort', abandon),
  );
  const api = rpcOver<EngineApi>(channel, { updated: () => undefined, entries: () => undefined, ...client }, [
    'progress',
  ]);
  return { api, engine, closed: channel.closed, close: () => channel.close() };
}

/** Undefined if no engine answers at the home's address. */
export async function connectToHome(
  home: string,
  options: ConnectOptions = {},
): Promise<Connection | undefined> {
  const address = readAddress(home);
  if (!address) return undefined;
  try {
    return await connectOver(connect(address.socket), address.token, options);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
