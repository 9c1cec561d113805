import { isUtf8 } from 'node:buffer';
import * as z from 'zod';
import { MB } from '../../schema/units.ts';
import { shorten } from '../../schema/words.ts';
import { decodeText } from '../net/text.ts';
import { readBytes } from './content.ts';
import { holdsPrivateKey } from './credentials.ts';
import { describeEntries, matcherOf } from './entries.ts';
import { defineTool, found, type ToolContext } from './tool.ts';

const MOST_MATCHES = 100;
const LARGEST_SEARCHED = 2 * MB;
const AROUND_MATCH = 100;
const UTF_16_MARK = /^(?:fffe|feff)/;

/** Empty for a file that is binary, too large or gone. */
async function textOf(path: string): Promise<string> {
  const bytes = await readBytes(path, LARGEST_SEARCHED).catch(() => Buffer.alloc(0));
  if (bytes.includes(0) && !UTF_16_MARK.test(bytes.toString('hex', 0, 2))) return '';
  // Finding out the encoding costs many times what the search does.
  return isUtf8(bytes) ? bytes.toString() : decodeText(bytes, undefined);
}

async function linesWith(wanted: string, path: string, context: ToolContext): Promise<string[]> {
  // Masked before the search, or a secret could be guessed a letter at a time.
  const content = context.services.secrets.mask.text(await textOf(path));
  if (!content.toLowerCase().includes(wanted) || holdsPrivateKey(content)) return [];
  const name = context.permissions.files.show(path);
  return content.split('\n').flatMap((line, index) => {
    const at = line.toLowerCase().indexOf(wanted);
    return at < 0
      ? []
      : `${name}:${index + 1}: ${shorten(line.slice(Math.max(0, at - AROUND_MATCH)), 3 * AROUND_MATCH)}`;
  });
}

export const searchFiles = defineTool(
  'search_files',
  'Finds the lines that hold a text, ignoring case, in the text files under a folder.',
  {
    query: z.string().min(1).describe('Plain text, not a pattern'),
    path: z.string().default('.'),
    glob: z.string().optional().describe('Only files such as *.ts'),
  },
  async ({ query, path, glob }, context) => {
    const matches = matcherOf(glob || '*', true);
    const text = await describeEntries({ path, deep: true, most: MOST_MATCHES }, context, async (entry) =>
      entry.kind === 'file' && matches(entry.route)
        ? linesWith(query.toLowerCase(), entry.path, context)
        : [],
    );
    return found(text);
  },
);
