import { lstat } from 'node:fs/promises';
import { basename } from 'node:path';
import picomatch from 'picomatch';
import * as z from 'zod';
import { formatSize, MB } from '../../schema/units.ts';
import { shorten } from '../../schema/words.ts';
import { decodeText } from '../net/text.ts';
import { readBytes, readContent } from './content.ts';
import { holdsPrivateKey } from './credentials.ts';
import { defineTool, found, offsetField, pageOf, type ToolContext } from './tool.ts';
import { MOST_WALKED, walk, type Walked } from './walk.ts';

const MOST_LISTED = 500;
const MOST_MATCHES = 100;
const LARGEST_SEARCHED = 2 * MB;
const AROUND_MATCH = 100;
/** Each further one multiplies the time that matching can take. */
const MOST_WILDCARDS = 5;
const NOT_ENTERED = new Set(['.git', 'node_modules']);

function matcherOf(glob: string, anyDepth: boolean): (route: string) => boolean {
  if (glob.split(/\*+/).length - 1 > MOST_WILDCARDS)
    throw new Error(`A glob may have ${MOST_WILDCARDS} wildcards`);
  // picomatch would read these as a regular expression.
  const plain = glob.replaceAll(/\\/g, '/').replaceAll(/[()|+]/g, '\\$&');
  return picomatch(anyDepth && !glob.includes('/') ? `**/${plain}` : plain, { dot: true, nocase: true });
}

/** Lines about the entries under `path` that are within reach, up to `most`. */
async function describeEntries(
  { path, deep, most }: { path: string; deep: boolean; most: number },
  { permissions: { files }, signal }: ToolContext,
  describe: (entry: Walked) => Promise<string[]>,
): Promise<string> {
  const top = files.readable(path);
  const inReach = (entry: Walked): boolean => files.objectionTo(entry.path) === undefined;
  const enters = (folder: Walked): boolean =>
    deep && inReach(folder) && !NOT_ENTERED.has(basename(folder.path));
  const alone: Walked[] | undefined = (await lstat(top)).isFile()
    ? [{ path: top, route: basename(top), kind: 'file' }]
    : undefined;
  const lines: string[] = [];
  let seen = 0;
  for await (const entry of alone ?? walk(top, enters)) {
    signal.throwIfAborted();
    if (inReach(entry)) lines.push(...(await describe(entry)).slice(0, most + 1));
    if (lines.length > most || ++seen > MOST_WALKED)
      return [...lines.slice(0, most), '(It stopped here. Narrow the path or the glob to see the rest)'].join(
        '\n',
      );
  }
  return lines.join('\n') || '(Nothing)';
}

export const readFile = defineTool(
  'read_file',
  'Reads a text file, the text of a PDF, or an image.',
  { path: z.string(), offset: offsetField },
  async ({ path, offset }, context) =>
    pageOf(await readContent(context.permissions.files.readable(path)), offset, context),
);

export const listFiles = defineTool(
  'list_files',
  'Lists a folder, with sizes and times of change.',
  {
    path: z.string().default('.'),
    glob: z.string().optional().describe('Such as *.png, or **/*.md to look in subfolders'),
  },
  async ({ path, glob }, context) => {
    const matches = matcherOf(glob || '*', false);
    const deep = /\/|\*\*/.test(glob ?? '');
    const text = await describeEntries({ path, deep, most: MOST_LISTED }, context, async (entry) => {
      const stats = matches(entry.route) && (await lstat(entry.path).catch(() => undefined));
      if (!stats) return [];
      const name = context.permissions.files.show(entry.path);
      return [
        entry.kind === 'folder'
          ? `${name}/`
          : `${name}\t${formatSize(stats.size)}\t${stats.mtime.toISOString()}`,
      ];
    });
    return found(text);
  },
);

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
    const wanted = query.toLowerCase();
    const text = await describeEntries({ path, deep: true, most: MOST_MATCHES }, context, async (entry) => {
      if (entry.kind !== 'file' || !matches(entry.route)) return [];
      const bytes = await readBytes(entry.path, LARGEST_SEARCHED).catch(() => Buffer.alloc(0));
      // Masked before the search, or a secret could be guessed a letter at a time.
      const content = context.services.secrets.mask.text(await decodeText(bytes, undefined));
      if (!content.toLowerCase().includes(wanted) || content.includes('\0') || holdsPrivateKey(content))
        return [];
      const name = context.permissions.files.show(entry.path);
      return content.split('\n').flatMap((line, index) => {
        const at = line.toLowerCase().indexOf(wanted);
        return at < 0
          ? []
          : `${name}:${index + 1}: ${shorten(line.slice(Math.max(0, at - AROUND_MATCH)), 3 * AROUND_MATCH)}`;
      });
    });
    return found(text);
  },
);
