import type { Fetched } from '../../net/conditional.ts';
import { parseDocument } from '../../net/html.ts';

/** Plain application/json is left out: WordPress uses that for its API. */
const FEED_TYPE = /^application\/((rss|atom|rdf)\+xml|feed\+json)/i;

/** The first feed that a web page names. */
export function feedNamedBy({ text, url }: Fetched): URL | undefined {
  const document = parseDocument(text);
  const href = document
    .querySelectorAll('link[rel][type][href]')
    .find(
      (link) =>
        /\balternate\b/i.test(link.getAttribute('rel')!) && FEED_TYPE.test(link.getAttribute('type')!),
    )
    ?.getAttribute('href');
  const written = document.querySelector('base[href]')?.getAttribute('href') ?? '';
  const base = URL.canParse(written, url) ? new URL(written, url).href : url;
  return href && URL.canParse(href, base) ? new URL(href, base) : undefined;
}
