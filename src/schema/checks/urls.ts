import type { Finding, Path } from '../problem.ts';
import { namesIn, render } from '../template.ts';
import { quoted } from '../words.ts';
import { found, isSecret } from './values.ts';

export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const STARTS_WITH_VALUE = /^\s*\{\{/;

/** A URL that is a value, or starts with one, can only be checked when it is used. */
export function checkUrl(url: string | undefined, path: Path): Finding[] {
  if (url === undefined || (STARTS_WITH_VALUE.test(url) && namesIn(url).length > 0)) return [];
  const filled = render(url, {}, () => '1').trim();
  if (!/^https?:\/\//i.test(filled)) return found(path, `${quoted(url)} must start with https:// or http://`);
  const hasValueInHost = namesIn(authorityOf(url)).length > 0;
  return found(path, !hasValueInHost && !URL.canParse(filled) && `${quoted(url)} is not a URL`);
}

const authorityOf = (url: string): string => /^\s*(?:https?:\/\/)?([^/?#]*)/i.exec(url)![1]!;

/** The value, other than a secret, that could decide which host is called. */
export function valueInHost(url: string): string | undefined {
  const [first] = namesIn(url);
  // A secret that opens the URL is the whole of its host.
  if (first !== undefined && isSecret(first) && STARTS_WITH_VALUE.test(url)) return undefined;
  return namesIn(authorityOf(url)).find((name) => !isSecret(name));
}

export function checkHeaders(headers: Record<string, string> | undefined, path: Path): Finding[] {
  return Object.keys(headers ?? {}).flatMap((name) =>
    found([...path, name], !HEADER_NAME.test(name) && `${quoted(name)} can't be the name of a header`),
  );
}

export function checkHosts(hosts: string[] | undefined, path: Path): Finding[] {
  return (hosts ?? []).flatMap((host, index) =>
    found(
      [...path, index],
      /[/\s,]/.test(host) &&
        `${quoted(host)} is not a host. List names such as api.example.com, one to an item`,
    ),
  );
}
