import { isUtf8 } from 'node:buffer';
import { access, constants, lstat, mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { replaceFile } from '../replace-file.ts';
import { changeFile, exists, moveWithoutReplacing, noteNewFolders, recordChange } from './changes.ts';
import { readBytes } from './content.ts';
import { holdsPrivateKey } from './credentials.ts';
import { Refusal } from './refusal.ts';
import { defineTool, type ToolContext } from './tool.ts';
import { MOST_WALKED, walk } from './walk.ts';

async function write(file: string, content: string, context: ToolContext): Promise<void> {
  // Replacing a file needs no right to write it, but read-only should mean what it says.
  if (exists(file)) await access(file, constants.W_OK);
  await changeFile(file, context, async () => {
    noteNewFolders(file, context);
    await mkdir(dirname(file), { recursive: true });
    await replaceFile(file, content);
  });
}

export const writeFile = defineTool(
  'write_file',
  'Makes a text file, or replaces all that is in one.',
  { path: z.string(), content: z.string() },
  async ({ path, content }, context) => {
    const file = context.permissions.files.writable(path);
    const old = exists(file) ? (await readBytes(file)).toString() : '';
    if (context.services.secrets.mask.text(old) !== old || holdsPrivateKey(old))
      throw new Refusal(`${path} holds a secret that you can't see, and replacing the file would lose it`);
    await write(file, content, context);
    return `Wrote ${path}`;
  },
);

export const editFile = defineTool(
  'edit_file',
  'Replaces one piece of a text file.',
  {
    path: z.string(),
    old_text: z.string().min(1).describe('It must occur exactly once'),
    new_text: z.string(),
  },
  async ({ path, old_text: oldText, new_text: newText }, context) => {
    const file = context.permissions.files.writable(path);
    const bytes = await readBytes(file);
    if (!isUtf8(bytes) || bytes.includes(0))
      throw new Error(`${path} is not UTF-8 text, so it can't be edited`);
    const text = bytes.toString();
    if (holdsPrivateKey(text)) throw new Refusal(`${path} holds a private key, which no model may reach`);
    const { mask } = context.services.secrets;
    const asInFile = (piece: string): string =>
      text.includes('\r\n') && !/(?<!\r)\n/.test(text) ? piece.replaceAll(/\r?\n/g, '\r\n') : piece;
    // Counted in the masked text first, so that the answer tells nothing of a secret.
    for (const seen of [mask.text(text), text]) {
      const count = seen.split(asInFile(oldText)).length - 1;
      if (count !== 1) throw new Error(`old_text must occur once in ${path}, and occurs ${count} times`);
    }
    await write(
      file,
      text.replace(asInFile(oldText), () => asInFile(newText)),
      context,
    );
    return `Edited ${path}`;
  },
);

/** Under a new name, what a folder holds could escape the rules that its old name kept it under. */
async function checkFolderMove(
  from: string,
  to: string,
  { permissions: { files } }: ToolContext,
): Promise<void> {
  let seen = 0;
  for await (const { path, route, kind } of walk(from, () => true)) {
    if (++seen > MOST_WALKED) throw new Refusal(`${files.show(from)} holds over ${MOST_WALKED} files`);
    if (kind !== 'other') for (const place of [path, join(to, route)]) files.writable(place);
  }
}

export const moveFile = defineTool(
  'move_file',
  'Moves or renames a file or folder, and makes the folders that the new path needs. It never replaces anything.',
  { from: z.string(), to: z.string().describe('The whole new path, with the name') },
  async (input, context) => {
    const { files } = context.permissions;
    const [from, to] = [files.removable(input.from), files.writable(input.to)];
    if (!exists(from)) throw new Error(`${input.from} does not exist`);
    if (/[/\\]$/.test(input.to)) throw new Error(`Give the whole new path, with the name after ${input.to}`);
    if ((await lstat(from)).isDirectory()) await checkFolderMove(from, to, context);
    await context.run.beginEffect();
    noteNewFolders(to, context);
    await moveWithoutReplacing(from, to);
    await recordChange({ path: to, change: 'moved', from }, context);
    return `Moved ${input.from} to ${input.to}`;
  },
);

export const deleteFile = defineTool(
  'delete_file',
  'Deletes one file.',
  { path: z.string() },
  async ({ path }, context) => {
    const file = context.permissions.files.removable(path);
    if (!exists(file)) throw new Error(`${path} does not exist`);
    await changeFile(file, context, () => rm(file));
    return `Deleted ${path}`;
  },
);
