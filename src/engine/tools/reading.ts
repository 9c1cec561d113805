import { lstat } from 'node:fs/promises';
import * as z from 'zod';
import { formatSize } from '../../schema/units.ts';
import { readContent } from './content.ts';
import { describeEntries, matcherOf } from './entries.ts';
import { defineTool, found, offsetField, pageOf } from './tool.ts';

const MOST_LISTED = 500;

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
