/** RSS, RDF, Atom and JSON Feed, in one shape. */
import { isUtf8 } from 'node:buffer';
import { parseFeed } from 'feedsmith';
import { messageOf } from '../../../schema/errors.ts';
import { shorten } from '../../../schema/words.ts';
import type { Fetched } from '../../net/conditional.ts';
import { parseOutsideJson } from '../../net/json.ts';
import { charsetOf } from '../../net/text.ts';

/** Turning HTML into text is slow, so it waits until an item proves to be new. */
export interface Markup {
  value: string;
  /** RSS does not say which it holds. */
  type: 'text' | 'html' | 'unknown';
}

/** An item as the feed wrote it. */
export interface Entry {
  id?: string;
  link?: string;
  /** What a relative link starts from, outermost first. */
  bases?: (string | undefined)[];
  title?: Markup;
  content?: Markup;
  date?: string;
  author?: string;
  categories?: (string | undefined)[];
  enclosure?: string;
}

export interface Feed {
  title?: Markup;
  entries: Entry[];
}

type Parsed = ReturnType<typeof parseFeed<string>>;
type FeedOf<Format> = Extract<Parsed, { format: Format }>['feed'];

const markup = (value: string | undefined, type: Markup['type']): Markup | undefined =>
  value ? { value, type } : undefined;
const atomText = (text: { value?: string; type?: string } | undefined): Markup | undefined =>
  markup(text?.value, text?.type?.includes('html') ? 'html' : 'text');

function fromRss(feed: FeedOf<'rss'>): Feed {
  const entries = (feed.items ?? []).map((item): Entry => {
    const { guid } = item;
    const permalink = guid?.isPermaLink !== false && guid?.value?.startsWith('http') ? guid.value : undefined;
    return {
      id: guid?.value,
      link: item.link ?? permalink,
      bases: [feed.xml?.base, item.xml?.base],
      title: markup(item.title, 'text'),
      content: markup(item.content?.encoded ?? item.description, 'unknown'),
      date: item.pubDate ?? item.dc?.dates?.[0],
      author: item.dc?.creators?.[0] ?? item.authors?.[0]?.name ?? item.authors?.[0]?.email,
      categories: item.categories?.map(({ name }) => name),
      enclosure: item.enclosures?.[0]?.url,
    };
  });
  return { title: markup(feed.title, 'text'), entries };
}

function fromRdf(feed: FeedOf<'rdf'>): Feed {
  const entries = (feed.items ?? []).map((item): Entry => ({
    id: item.rdf?.about,
    link: item.link,
    bases: [feed.xml?.base, item.xml?.base],
    title: markup(item.title, 'text'),
    content: markup(item.content?.encoded ?? item.description, 'unknown'),
    date: item.dc?.dates?.[0],
    author: item.dc?.creators?.[0],
    categories: item.dc?.subjects,
  }));
  return { title: markup(feed.title, 'text'), entries };
}

function fromAtom(feed: FeedOf<'atom'>): Feed {
  const entries = (feed.entries ?? []).map((entry): Entry => {
    const linkTo = (wanted: string): string | undefined =>
      entry.links?.find(({ rel = 'alternate' }) => rel === wanted)?.href;
    return {
      id: entry.id,
      link: linkTo('alternate'),
      bases: [feed.xml?.base, entry.xml?.base],
      title: atomText(entry.title),
      content:
        atomText(entry.content) ??
        atomText(entry.summary) ??
        // Where YouTube puts it.
        atomText(entry.media?.groups?.[0]?.description),
      date: entry.published ?? entry.updated,
      author: (entry.authors ?? feed.authors)?.[0]?.name,
      categories: entry.categories?.map(({ label, term }) => label ?? term),
      enclosure: linkTo('enclosure'),
    };
  });
  return { title: atomText(feed.title), entries };
}

function fromJson(feed: FeedOf<'json'>): Feed {
  const entries = (feed.items ?? []).map((item): Entry => ({
    id: item.id,
    link: item.url ?? item.external_url,
    title: markup(item.title, 'text'),
    content:
      markup(item.content_text, 'text') ?? markup(item.content_html, 'html') ?? markup(item.summary, 'text'),
    date: item.date_published ?? item.date_modified,
    author: (item.authors ?? feed.authors)?.[0]?.name,
    categories: item.tags,
    enclosure: item.attachments?.[0]?.url,
  }));
  return { title: markup(feed.title, 'text'), entries };
}

function refuseDamaged({ text, bytes, type }: Fetched, { format }: Parsed): void {
  // A feed that ends early still parses, and what it lacks would later be taken for new.
  if (format !== 'json' && !/<\/(\w+:)?(rss|feed|rdf)\s*>/i.test(text))
    throw new Error('The feed is cut short');
  const namesEncoding = charsetOf(type) !== undefined || /^\s*<\?xml[^>]*encoding/.test(text);
  if (!namesEncoding && text.includes('\uFFFD') && !isUtf8(bytes))
    throw new Error('The feed is not UTF-8 and names no encoding, so its text would be garbled');
}

/** Undefined if it is not a feed at all. Throws if it is a broken one. */
export function readFeed(fetched: Fetched): Feed | undefined {
  let parsed: Parsed;
  try {
    const { text } = fetched;
    // Ids are often 64-bit numbers, which JSON.parse would round into one another.
    parsed = parseFeed(/^\s*\{/.test(text) ? parseOutsideJson(text) : text);
  } catch (error) {
    if ((error as Error).name === 'DetectError') return undefined;
    throw new Error(`The feed can't be read: ${shorten(messageOf(error), 200)}`, { cause: error });
  }
  refuseDamaged(fetched, parsed);
  switch (parsed.format) {
    case 'rss':
      return fromRss(parsed.feed);
    case 'rdf':
      return fromRdf(parsed.feed);
    case 'atom':
      return fromAtom(parsed.feed);
    case 'json':
      return fromJson(parsed.feed);
  }
}
