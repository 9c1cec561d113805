import { build } from '../../schema/build.ts';
import type { Services } from '../services.ts';
import { explainFault, NetError } from './errors.ts';
import type { Routes } from './routes.ts';

const MOST_REDIRECTS = 10;
/** Longer than secrets are, as one that is cut short would not be masked. */
const LONGEST_QUOTED = 4000;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** Any other header may carry a secret, so it stays with the origin that it was meant for. */
const HARMLESS_HEADERS = new Set([
  'accept',
  'accept-language',
  'cache-control',
  'if-modified-since',
  'if-none-match',
  'last-event-id',
  'user-agent',
]);

/** Each check refuses by throwing, and the request rejects with what it threw. */
export interface Guard {
  /** The first URL, and each one that a redirect names, before anything is sent. */
  url?(url: URL): void;
  /** Each IP address that one of those resolves to. */
  address?(address: string, url: URL): void;
}

export interface RequestOptions extends RequestInit {
  guard?: Guard;
}

interface Hop {
  url: URL;
  method: string;
  headers: Headers;
  body: RequestInit['body'];
}

export function webAddress(text: string | URL, base?: URL): URL {
  const url = URL.canParse(String(text), base?.href) ? new URL(text, base) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw new NetError(
    `"${String(text).slice(0, LONGEST_QUOTED)}" is not an address that starts with http:// or https://`,
  );
}

/** fetch refuses `user:password@` in a URL, which private feeds often have. */
function moveLoginToHeader({ url, headers }: Hop): void {
  if (!url.username && !url.password) return;
  const login = Buffer.from(unescape(`${url.username}:${url.password}`), 'latin1');
  if (!headers.has('authorization')) headers.set('authorization', `Basic ${login.toString('base64')}`);
  url.username = url.password = '';
}

function redirected(hop: Hop, status: number, location: string): Hop {
  // Headers are read as Latin-1, but servers write this one in UTF-8.
  const url = webAddress(Buffer.from(location, 'latin1').toString(), hop.url);
  const next = { ...hop, url, headers: new Headers(hop.headers) };
  // As a GET it would seem to succeed, with nothing delivered. A 302 or 303 may follow a POST that was taken.
  if (status === 301 && hop.method === 'POST')
    throw new NetError(
      `${hop.url.host} answered 301: the address has moved${url.origin === hop.url.origin ? '' : ` to ${url.origin}`}. Post to the new one`,
    );
  if (status === 303 ? hop.method !== 'HEAD' : status === 302 && hop.method === 'POST') {
    Object.assign(next, { method: 'GET', body: undefined });
    for (const name of ['content-type', 'content-length']) next.headers.delete(name);
  }
  if (url.origin === hop.url.origin) return next;
  if (next.body)
    throw new NetError(
      `${hop.url.host} redirects to ${url.origin}, and a body is not passed on to another site. Use that address if you trust it`,
    );
  return { ...next, headers: new Headers([...next.headers].filter(([name]) => HARMLESS_HEADERS.has(name))) };
}

/** The engine's one way out: `services.shared(HttpClient).fetch`. */
export class HttpClient {
  private routes: Routes | undefined;

  constructor(private readonly services: Services) {}

  /** As the standard fetch, with no deadline of its own. Rejects with a `NetError`, or the signal's reason. */
  readonly fetch = async (input: string | URL | Request, options: RequestOptions = {}): Promise<Response> => {
    if (input instanceof Request) {
      const { url, method, headers, signal, redirect } = input;
      const body = input.body && (await input.arrayBuffer());
      return this.fetch(url, { method, headers, signal, redirect, body, ...options });
    }
    const { method = 'GET', body, redirect = 'follow' } = options;
    const headers = new Headers(options.headers);
    if (!headers.has('user-agent')) headers.set('user-agent', `Unprompted/${build.version}`);
    let hop: Hop = { url: webAddress(input), method: method.toUpperCase(), headers, body };
    for (let count = 0; ; count++) {
      const response = await this.send(hop, options);
      const location = REDIRECTS.has(response.status) && response.headers.get('location');
      if (!location || redirect === 'manual') return response;
      await discard(response);
      if (redirect === 'error') throw new NetError(`${hop.url.host} redirects, which is not allowed here`);
      if (count === MOST_REDIRECTS)
        throw new NetError(`${hop.url.host} redirects more than ${MOST_REDIRECTS} times`);
      hop = redirected(hop, response.status, location);
    }
  };

  async close(): Promise<void> {
    await this.routes?.close();
  }

  private async send(hop: Hop, { guard, signal }: RequestOptions): Promise<Response> {
    moveLoginToHeader(hop);
    const { url, method, headers, body } = hop;
    guard?.url?.(url);
    const undici = await import('./routes.ts');
    this.services.signal.throwIfAborted();
    const routes = (this.routes ??= new undici.Routes(this.services));
    const dispatcher = guard?.address ? await routes.vetted(url, guard.address) : routes.pooled(url);
    try {
      const init = {
        method,
        headers: [...headers],
        body,
        signal,
        dispatcher,
        redirect: 'manual',
        duplex: 'half',
      };
      // undici's types and Node's copy of them are a version apart.
      return (await undici.fetch(url, init as never)) as unknown as Response;
    } catch (error) {
      signal?.throwIfAborted();
      throw explainFault(error, url);
    } finally {
      // It closes once the body has been read or discarded.
      if (guard?.address) dispatcher.close().catch(() => undefined);
    }
  }
}

/** Frees the connection of an answer that nobody will read. */
export async function discard(response: Response): Promise<void> {
  await response.body?.cancel().catch(() => undefined);
}
