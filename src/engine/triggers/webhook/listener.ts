import { createServer, type RequestListener, type Server } from 'node:http';
import { codeOf, messageOf } from '../../../schema/errors.ts';
import { MINUTE, SECOND } from '../../../schema/units.ts';
import type { Cancel, Clock } from '../../clock.ts';

const SERVER_OPTIONS = {
  headersTimeout: 5 * SECOND,
  // No provider waits longer for its reply.
  requestTimeout: 15 * SECOND,
  connectionsCheckingInterval: SECOND,
  // Longer than tunnels keep a connection, or one might post on it just as we close it.
  keepAliveTimeout: 2 * MINUTE,
};
const MOST_CONNECTIONS = 1000;
const FIRST_RETRY = 50;
const LONGEST_RETRY = 2 * SECOND;
/** Time for the replies to deliveries that are already stored. */
const CLOSING_GRACE = 200;

function explain(error: unknown, port: number): string {
  const cause =
    codeOf(error) === 'EADDRINUSE' ? 'is in use by another program' : `can't be used (${messageOf(error)})`;
  return `Port ${port} ${cause}. Free it, or set webhooks.port in config.yaml`;
}

/** Holds one port of 127.0.0.1, or keeps trying to. */
export class Listener {
  problem: string | undefined;
  /** Resolves after the first try, however that went. */
  readonly tried: Promise<void>;
  private readonly server: Server;
  private cancelRetry: Cancel | undefined;
  private closed = false;

  constructor(
    readonly port: number,
    clock: Clock,
    answer: RequestListener,
    changed: () => void,
  ) {
    const server = (this.server = createServer(SERVER_OPTIONS, answer));
    server.maxConnections = MOST_CONNECTIONS;
    const listen = (): unknown => server.listen(port, '127.0.0.1');
    let delay = FIRST_RETRY;
    this.tried = new Promise((resolve) => {
      const settle = (problem?: string): void => {
        this.problem = problem;
        if (this.closed) server.close();
        else changed();
        resolve();
      };
      server.on('listening', settle).on('error', (error) => {
        if (server.listening) return;
        if (!this.closed) this.cancelRetry = clock.after(delay, listen);
        delay = Math.min(2 * delay, LONGEST_RETRY);
        settle(explain(error, port));
      });
    });
    listen();
  }

  async close(): Promise<void> {
    this.closed = true;
    this.cancelRetry?.();
    await this.tried;
    const cutOff = setTimeout(() => this.server.closeAllConnections(), CLOSING_GRACE);
    await new Promise((resolve) => this.server.close(resolve));
    clearTimeout(cutOff);
  }
}
