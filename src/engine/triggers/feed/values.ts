import type { Values } from '../../../schema/template.ts';
import { plainText } from '../../net/plain-text.ts';
import type { Entry, Feed, Markup } from './parse.ts';

const ENTITY = /&(#\d+|#x[\da-f]+|[a-z]+\d*);/gi;
const TAG = /<\/[a-z][\w:]*>|<(br|hr|img|p)\b/i;
const ZONE = /\d\s*(Z|UTC?|GMT|[ECMP][SD]T|(GMT)?[+-]\d\d:?\d\d)\s*(\(.*\))?$/i;

function textOf(markup: Markup | undefined): string {
  if (!markup) return '';
  const { value, type } = markup;
  if (type === 'html' || (type === 'unknown' && TAG.test(value))) return plainText(value);
  // Entities survive in CDATA, while the brackets of "Vec<T>" are no tag.
  return value.replaceAll(ENTITY, (entity) => plainText(entity) || ' ').trim();
}

/** NaN where it can't be read. The weekday goes first: the Italian "Mar" would be taken for March. */
const timeOf = ({ date = '' }: Entry): number => Date.parse(date.replace(/^\p{L}+\.?,/u, ''));

/** A date with no zone, or in another language, stays as written, since any instant would be a guess. */
function publishedOf(entry: Entry): string {
  const { date = '' } = entry;
  return /:\d\d/.test(date) && ZONE.test(date) && timeOf(entry)
    ? new Date(timeOf(entry)).toISOString()
    : date;
}

function resolve(link: string | undefined, { bases = [] }: Entry, url: string): string {
  if (!link || URL.canParse(link)) return link ?? '';
  return [...bases, link].reduce<string>(
    (base, next) => (next && URL.canParse(next, base) ? new URL(next, base).href : base),
    url,
  );
}

/** By date where all have one. Otherwise from the bottom up, as feeds list the newest first. */
export function oldestFirst(entries: Entry[]): Entry[] {
  const timed = entries.map((entry) => ({ entry, time: timeOf(entry) })).toReversed();
  const sorted = timed.some(({ time }) => Number.isNaN(time))
    ? timed
    : timed.toSorted((a, b) => a.time - b.time);
  return sorted.map(({ entry }) => entry);
}

export function valuesOf(entry: Entry, feed: Feed, url: string): Values {
  const item = {
    id: entry.id ?? entry.link ?? '',
    title: textOf(entry.title).replaceAll(/\s*\n\s*/g, ' '),
    link: resolve(entry.link, entry, url),
    content: textOf(entry.content),
    published: publishedOf(entry),
    author: entry.author ?? '',
    categories: (entry.categories ?? []).flatMap((category) => category ?? []),
    enclosure: resolve(entry.enclosure, entry, url),
  };
  const text = [item.title, item.link, item.content].filter(Boolean).join('\n\n');
  return { text, feed: { title: textOf(feed.title), url, item } };
}
