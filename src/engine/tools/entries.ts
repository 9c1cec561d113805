/** Going through a folder for `list_files` and `search_files`. */
import { lstat } from 'node:fs/promises';
import { basename } from 'node:path';
import picomatch from 'picomatch';
import type { ToolContext } from './tool.ts';
import { MOST_WALKED, walk, type Walked } from './walk.ts';

/** Each further one multiplies the time that matching can take. */
const MOST_WILDCARDS = 5;
const READ_AT_ONCE = 32;
const NOT_ENTERED = new Set(['.git', 'node_modules']);

export function matcherOf(glob: string, anyDepth: boolean): (route: string) => boolean {
  if (glob.split(/\*+/).length - 1 > MOST_WILDCARDS)
    throw new Error(`A glob may have ${MOST_WILDCARDS} wildcards`);
  // picomatch would read these as a regular expression.
  const plain = glob.replaceAll(/\\/g, '/').replaceAll(/[()|+]/g, '\\$&');
  return picomatch(anyDepth && !glob.includes('/') ? `**/${plain}` : plain, { dot: true, nocase: true });
}

async function* inBatches(entries: AsyncIterable<Walked> | Walked[]): AsyncGenerator<Walked[]> {
  const batch: Walked[] = [];
  for await (const entry of entries) if (batch.push(entry) === READ_AT_ONCE) yield batch.splice(0);
  yield batch;
}

/** Lines about the entries under `path` that are within reach, up to `most`. */
export async function describeEntries(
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
  for await (const batch of inBatches(alone ?? walk(top, enters))) {
    signal.throwIfAborted();
    const described = await Promise.all(batch.filter(inReach).map(describe));
    lines.push(...described.flat().slice(0, most + 1));
    if (lines.length > most || (seen += batch.length) > MOST_WALKED)
      return [...lines.slice(0, most), '(It stopped here. Narrow the path or the glob to see the rest)'].join(
        '\n',
      );
  }
  return lines.join('\n') || '(Nothing)';
}
