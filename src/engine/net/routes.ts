import { lookup } from 'node:dns/promises';
import type { LookupFunction } from 'node:net';
import type { SecureContext } from 'node:tls';
import { EnvHttpProxyAgent, type Dispatcher } from 'undici';
import type { Services } from '../services.ts';
import { trustedCertificates } from './certificates.ts';
import { NetError } from './errors.ts';

export { fetch } from 'undici';

const LOOPBACK = /^(127(\.\d+){3}|0\.0\.0\.0|\[::1\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\]|(.+\.)?localhost\.?)$/;

interface Proxies {
  httpProxy: string;
  httpsProxy: string;
  noProxy: string;
}
const DIRECT: Proxies = { httpProxy: '', httpsProxy: '', noProxy: '' };

/** A proxy is often written as a bare `host:port`. */
function proxyAddress(written: string): string {
  const address = !written || written.includes('://') ? written : `http://${written}`;
  if (address && !URL.canParse(address))
    throw new NetError('The proxy in http.proxy, HTTPS_PROXY or HTTP_PROXY is not an address');
  return address;
}

/** How each request leaves this computer. Importing this loads undici. */
export class Routes {
  private readonly pools = new Map<string, Dispatcher>();
  private certificates: SecureContext | undefined;

  constructor(private readonly services: Services) {}

  /** Shared, so that connections are used again. */
  pooled(url: URL): Dispatcher {
    const proxies = this.proxiesFor(url);
    const key = JSON.stringify([url.protocol, proxies]);
    if (!this.pools.has(key)) this.pools.set(key, this.open(url, proxies));
    return this.pools.get(key)!;
  }

  /**
   * For one request; the caller closes it. It connects only to the addresses that `vet` saw, so a name
   * can't resolve one way for the check and another way for the connection.
   */
  async vetted(url: URL, vet: (address: string, url: URL) => void): Promise<Dispatcher> {
    // Behind a proxy, outside names may not resolve here. The failure then never comes to light.
    const found = await lookup(url.hostname.replace(/^\[|\]$/g, ''), { all: true }).catch(
      (error: Error) => error,
    );
    if (Array.isArray(found)) for (const { address } of found) vet(address, url);
    return this.open(url, this.proxiesFor(url), (_name, { all }, answer) =>
      process.nextTick(() => {
        if (!Array.isArray(found)) answer(found, '');
        else if (all) answer(null, found);
        else answer(null, found[0]!.address, found[0]!.family);
      }),
    );
  }

  async close(): Promise<void> {
    await Promise.all([...this.pools.values()].map((pool) => pool.destroy()));
  }

  private open(url: URL, proxies: Proxies, pinned?: LookupFunction): Dispatcher {
    const secure = url.protocol === 'https:' || proxies.httpProxy.startsWith('https:');
    const tls = secure
      ? { secureContext: (this.certificates ??= trustedCertificates(this.services.env)) }
      : {};
    return new EnvHttpProxyAgent({
      ...proxies,
      // Many proxies allow a tunnel to port 443 alone.
      proxyTunnel: false,
      proxyTls: tls,
      connect: { ...tls, autoSelectFamily: true, ...(pinned && { lookup: pinned }) },
      // Callers set their own deadlines: a local model or a quiet stream may take long.
      headersTimeout: 0,
      bodyTimeout: 0,
    });
  }

  private proxiesFor(url: URL): Proxies {
    if (LOOPBACK.test(url.hostname)) return DIRECT;
    const { env, windows } = this.services;
    const variable = (name: string): string => env[name] || env[name.toUpperCase()] || '';
    const editor = windows.all.find(({ presence }) => presence.proxy)?.presence.proxy;
    const proxyFor = (name: string): string =>
      proxyAddress(editor?.url || variable(name) || variable('all_proxy'));
    const except = [...(editor?.except ?? []), ...variable('no_proxy').split(/[,\s]+/)];
    if (except.includes('*')) return DIRECT;
    return { httpProxy: proxyFor('http_proxy'), httpsProxy: proxyFor('https_proxy'), noProxy: except.join() };
  }
}
