import { hashOf } from '../../disk.ts';
import type { Entry } from './parse.ts';

export interface Identified {
  entry: Entry;
  /** It is new if this is unseen. */
  identity: string;
  /** All that it could be known by later. */
  marks: string[];
}

const markOf = (...parts: (string | undefined)[]): string => hashOf(JSON.stringify(parts)).slice(0, 16);

/**
 * By id, else link, else text; never by date. Some feeds give all items one link, which then tells
 * nothing. That may only show when a second item comes, so an item with no id is remembered both ways.
 */
export function identify(entries: Entry[]): Identified[] {
  const linkCounts = new Map<string | undefined, number>();
  for (const { link } of entries) linkCounts.set(link, (linkCounts.get(link) ?? 0) + 1);
  const identified = new Map<string, Identified>();
  for (const entry of entries) {
    const { id, link, title, content } = entry;
    const marks = id ? [markOf(id)] : [markOf(link, title?.value, content?.value)];
    if (!id && link) marks.push(markOf(link));
    const identity = linkCounts.get(link) === 1 ? marks.at(-1)! : marks[0]!;
    if (!identified.has(identity)) identified.set(identity, { entry, identity, marks });
  }
  return [...identified.values()];
}
