import type { IncomingMessage } from 'node:http';

/** Names that no web page can have pointed at this computer: numbers, and the reserved ones. */
const LOCAL_HOST = /^([\d.]+|\[[\da-f:.]+\]|(.+\.)?(localhost|internal))(:\d+)?$/i;

/**
 * Whether a web page made the request. Browsers put `Origin` on every POST and `Sec-Fetch-Site` on all
 * that goes to 127.0.0.1. (`Sec-Fetch-Mode` tells nothing: Node's fetch sends it too.) What is left is
 * a GET to a page's own name, rebound to this computer; unlike a tunnel's, that name comes with our port.
 */
export function isFromWebPage({ headers, socket }: IncomingMessage, publicBase: string | undefined): boolean {
  const { origin, host = '', 'sec-fetch-site': site = 'none' } = headers;
  if (origin !== undefined || site !== 'none') return true;
  if (LOCAL_HOST.test(host) || !host.endsWith(`:${socket.localPort}`)) return false;
  return publicBase === undefined || new URL(publicBase).host !== host.toLowerCase();
}

export function cameThroughTunnel({ headers }: IncomingMessage): boolean {
  return headers['x-forwarded-for'] !== undefined || !LOCAL_HOST.test(headers.host ?? '');
}
