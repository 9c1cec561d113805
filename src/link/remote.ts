/** The same RPC over the network. Off loopback it always goes through TLS. */
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer, isIP, type Server, type Socket } from 'node:net';
import {
  connect as connectSecurely,
  createSecureContext,
  createServer as createSecureServer,
} from 'node:tls';
import { codeOf, fileFaultOf, messageOf, UserError } from '../schema/errors.ts';
import { offline } from '../schema/rpc/calls.ts';
import type { ClientApi } from '../schema/rpc/engine.ts';
import { SECOND } from '../schema/units.ts';
import { connectOver, type Connection } from './connection.ts';

const DEFAULT_PORT = 7434;
const PATIENCE = 15 * SECOND;
const MOST_CONNECTIONS = 256;
const KEEP_ALIVE = 30 * SECOND;

export interface Listening {
  host: string;
  port: number;
  key: string;
  tls?: { cert: Buffer; key: Buffer };
}

function isLoopback(host: string): boolean {
  return host === 'localhost' || host === '::1' || (isIP(host) === 4 && host.startsWith('127.'));
}

function endpointOf(address: string): { host: string; port: number; secure: boolean } {
  const [, scheme = 'tcp', rest = ''] = /^(?:(tcp|tls|https?):\/\/)?(.*)$/i.exec(address) ?? [];
  const url = URL.parse(`tcp://${/^:?\d+$/.test(rest) ? `127.0.0.1:${rest.replace(':', '')}` : rest}`);
  if (!url?.hostname || rest.includes('//'))
    throw new UserError(`"${address}" is not an address such as tls://example.com:${DEFAULT_PORT}`, 'usage');
  return {
    host: url.hostname.replaceAll(/[[\]]/g, ''),
    port: Number(url.port || DEFAULT_PORT),
    secure: /^(tls|https)$/i.test(scheme),
  };
}

function keyIn(env: NodeJS.ProcessEnv): string {
  if (env.UNPROMPTED_API_KEY) return env.UNPROMPTED_API_KEY;
  throw new UserError(
    'A remote engine needs a key. Set UNPROMPTED_API_KEY to the same long, random text on both sides',
    'usage',
  );
}

function readPem(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw new UserError(`${file} can't be read: ${fileFaultOf(error)}`, 'usage');
  }
}

/** OpenSSL's own message is a line of codes. */
const causeOf = (error: unknown): string => (error as { reason?: string }).reason ?? messageOf(error);

function readCertificate(certFile: string, keyFile: string): Listening['tls'] {
  const tls = { cert: readPem(certFile), key: readPem(keyFile) };
  try {
    createSecureContext(tls);
    return tls;
  } catch (error) {
    const message = `${certFile} and ${keyFile} must be a certificate and its unencrypted key, in PEM form`;
    throw new UserError(`${message}: ${causeOf(error)}`, 'usage');
  }
}

/** Refuses what would be unsafe before anything is started. */
export function listeningOf(
  address: string,
  files: { cert?: string; key?: string },
  env: NodeJS.ProcessEnv,
): Listening {
  const { host, port, secure } = endpointOf(address);
  const key = keyIn(env);
  if (files.cert && files.key) return { host, port, key, tls: readCertificate(files.cert, files.key) };
  if (files.cert || files.key || secure || !isLoopback(host)) {
    throw new UserError(
      `Listening on ${address} needs TLS. Give both --tls-cert and --tls-key, or use 127.0.0.1`,
      'usage',
    );
  }
  return { host, port, key };
}

export async function listenRemotely(
  { host, port, tls }: Listening,
  accept: (socket: Socket) => void,
): Promise<Server> {
  const options = { noDelay: true, keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE };
  const server = tls
    ? createSecureServer({ ...options, ...tls, handshakeTimeout: PATIENCE }, accept)
    : createServer(options, accept);
  server.maxConnections = MOST_CONNECTIONS;
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    const cause = codeOf(error) === 'EADDRINUSE' ? 'another program has that port' : messageOf(error);
    throw new UserError(`Can't listen on ${host}:${port}: ${cause}. Give --listen another address`);
  });
  return server;
}

export async function connectRemotely(
  address: string,
  env: NodeJS.ProcessEnv,
  client: Partial<ClientApi>,
): Promise<Connection> {
  const { host, port, secure } = endpointOf(address);
  const key = keyIn(env);
  if (!secure && !isLoopback(host))
    throw new UserError(`${host} is another machine, so UNPROMPTED_URL must start with tls://`, 'usage');
  const signal = AbortSignal.timeout(PATIENCE);
  const socket = secure
    ? connectSecurely({ host, port, servername: isIP(host) ? undefined : host })
    : connect(port, host);
  // A command that only listens would otherwise never learn that the network is gone.
  socket.setNoDelay().setKeepAlive(true, KEEP_ALIVE);
  await once(socket, secure ? 'secureConnect' : 'connect', { signal }).catch((error: unknown) => {
    socket.destroy();
    const cause = codeOf(error) === 'ERR_SSL_WRONG_VERSION_NUMBER' ? 'it does not speak TLS' : causeOf(error);
    throw offline(`${address} can't be reached: ${cause}`);
  });
  return connectOver(socket, key, { client, signal }).catch(() => {
    throw offline(
      `${address} did not let this client in. Check UNPROMPTED_API_KEY, and whether it needs tls://`,
    );
  });
}
