import { setTimeout as sleep } from 'node:timers/promises';
import type { ClientApi, EngineApi } from '../schema/rpc/engine.ts';
import { SECOND } from '../schema/units.ts';
import { offline } from '../schema/rpc/calls.ts';
import { connectToHome, type Connection } from './connection.ts';

/** How long a call waits for an engine, as during a takeover. */
const PATIENCE = 15 * SECOND;
const FIRST_PAUSE = 10;
const LONGEST_PAUSE = 500;

export interface LastingOptions {
  home: string;
  client: Partial<ClientApi>;
  /** Called for each new engine, before any other call goes to it: the place for `present` and `subscribe`. */
  onConnected(api: EngineApi): Promise<void>;
  onDisconnected?(): void;
}

/** A connection that follows the engine from one owner to the next. */
export class LastingConnection {
  /** A call waits for an engine. One that was under way when the engine went fails as `offline`. */
  readonly api: EngineApi;
  private readonly controller = new AbortController();
  private current: Connection | undefined;
  private readonly waiting = new Set<(connection: Connection | undefined) => void>();

  constructor(private readonly options: LastingOptions) {
    const call =
      (method: keyof EngineApi) =>
      async (...args: unknown[]): Promise<unknown> => {
        const { api } = this.current ?? (await this.nextConnection());
        return (api[method] as (...args: unknown[]) => unknown)(...args);
      };
    this.api = new Proxy({} as EngineApi, {
      get: (_, method) => (method === 'then' ? undefined : call(method as keyof EngineApi)),
    });
    void this.keepConnected();
  }

  get connected(): boolean {
    return this.current !== undefined;
  }

  close(): void {
    this.controller.abort();
    this.current?.close();
    for (const wake of this.waiting) wake(undefined);
  }

  private nextConnection(): Promise<Connection> {
    return new Promise((resolve, reject) => {
      const wake = (connection: Connection | undefined): void => {
        clearTimeout(timer);
        this.waiting.delete(wake);
        if (connection) resolve(connection);
        else reject(offline('No engine answers'));
      };
      const timer = setTimeout(() => wake(undefined), this.controller.signal.aborted ? 0 : PATIENCE);
      this.waiting.add(wake);
    });
  }

  private async keepConnected(): Promise<void> {
    const { home, client, onConnected, onDisconnected } = this.options;
    const { signal } = this.controller;
    for (let pause = FIRST_PAUSE; !signal.aborted; pause = Math.min(pause * 1.2, LONGEST_PAUSE)) {
      const connection = await connectToHome(home, { client, signal });
      const ready =
        connection &&
        (await onConnected(connection.api).then(
          () => !signal.aborted,
          () => false,
        ));
      if (connection && ready) {
        this.current = connection;
        for (const wake of this.waiting) wake(connection);
        await connection.closed;
        this.current = undefined;
        onDisconnected?.();
        pause = FIRST_PAUSE;
      }
      connection?.close();
      await sleep(pause, undefined, { signal }).catch(() => undefined);
    }
  }
}
