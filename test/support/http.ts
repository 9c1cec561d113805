import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { buffer } from 'node:stream/consumers';
import { afterTest } from './cleanup.ts';

/**
 * A server on 127.0.0.1 that closes after the test. `answer(request, response)` gets `request.body` as
 * text. It writes the response itself, or returns text, bytes or `{ status, headers, body }`.
 * `requests` lists all that came.
 */
export async function startServer(answer, { port = 0, tls = undefined } = {}) {
  const requests = [];
  const listener = async (request, response) => {
    const body = (await buffer(request).catch(() => '')).toString();
    const seen = { method: request.method, url: request.url, headers: request.headers, body };
    requests.push(seen);
    const given = await answer(seen, response);
    if (given === undefined || given === response) return;
    const reply = typeof given === 'string' || given instanceof Uint8Array ? { body: given } : given;
    response.writeHead(reply.status ?? 200, reply.headers).end(reply.body);
  };
  const server = tls ? createSecureServer(tls, listener) : createServer(listener);
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  afterTest(close);
  const bound = server.address().port;
  return { url: `${tls ? 'https' : 'http'}://127.0.0.1:${bound}`, port: bound, requests, server, close };
}

/** A port that nothing listens on just now. */
export async function freePort() {
  const { port, close } = await startServer(() => '');
  await close();
  return port;
}
