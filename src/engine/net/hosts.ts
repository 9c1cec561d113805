import ipaddr from 'ipaddr.js';
import type { Guard } from './client.ts';
import { NetError } from './errors.ts';

const portOf = (url: URL): string => url.port || (url.protocol === 'https:' ? '443' : '80');

function matches(url: URL, entry: string): boolean {
  const written = entry.trim().replace(/^https?:\/\//i, '');
  const bare = written.replace(/^\*\./, '');
  if (!URL.canParse(`http://${bare}`)) return false;
  const { hostname } = new URL(`http://${bare}`);
  const port = /^[^/]*:(\d+)(\/|$)/.exec(bare)?.[1];
  if (port !== undefined && port !== portOf(url)) return false;
  return bare === written ? url.hostname === hostname : url.hostname.endsWith(`.${hostname}`);
}

/** An entry is `host`, `host:port`, `*.example.com`, or `*` for any. */
export function hostIsListed(url: URL, hosts: readonly string[]): boolean {
  return hosts.some((entry) => entry === '*' || matches(url, entry));
}

/** Keeps a request, and its redirects, to `hosts`. What only `*` admits must have a public address. */
export function guardFor(hosts: readonly string[]): Guard {
  const named = hosts.filter((entry) => entry !== '*');
  return {
    url(url) {
      if (!hostIsListed(url, hosts)) throw new NetError(`${url.host} is not listed in hosts`);
    },
    address(address, url) {
      if (hostIsListed(url, named) || ipaddr.process(address).range() === 'unicast') return;
      throw new NetError(`${url.host} is not on the public web. To reach it, name it in hosts`);
    },
  };
}
