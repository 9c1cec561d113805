import { formatSize, MB } from '../../../schema/units.ts';
import type { Fetched } from '../../net/conditional.ts';
import { structureIn } from '../../net/json.ts';
import { isBinaryData, isJsonType, mediaTypeOf } from '../../net/text.ts';

/** The last text is kept in the store, which lives in memory. A long novel is about this size. */
const LONGEST_TEXT = 4 * MB;

export interface Content {
  title: string;
  text: string;
}

async function read({ text, type }: Fetched, selector: string | undefined): Promise<Content> {
  const media = mediaTypeOf(type);
  if (isBinaryData(text, type)) throw new Error(`It is not a page or text, but ${media || 'binary data'}`);
  if (selector !== undefined || media.includes('html') || (!media && /^\s*</.test(text)))
    return (await import('../../net/html.ts')).readableText(text, { selector });
  // A field to a line, so that the difference shows which one changed.
  const structure = isJsonType(type) && structureIn(text);
  return { title: '', text: structure ? JSON.stringify(structure, null, 2) : text };
}

/** What is compared. Line endings and blank lines are no part of it. */
export async function contentOf(fetched: Fetched, selector: string | undefined): Promise<Content> {
  const { title, text } = await read(fetched, selector);
  if (text.length > LONGEST_TEXT)
    throw new Error(`Its text is over ${formatSize(LONGEST_TEXT)}. Choose a part of it with selector`);
  const lines = text.split(/\r\n?|\n/).map((line) => line.trimEnd());
  if (selector === undefined && !lines.some(Boolean) && mediaTypeOf(fetched.type).includes('html'))
    throw new Error('The page has no text. It may be built by scripts, which are not run');
  return { title, text: lines.filter(Boolean).join('\n') };
}
