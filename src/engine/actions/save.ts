import { existsSync } from 'node:fs';
import { mkdir, open } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { codeOf, fileFaultOf } from '../../schema/errors.ts';
import type { Automation } from '../../schema/files/automation.ts';
import type { Json } from '../../schema/json.ts';
import { lookUp, parseTemplate, printValue, type Values } from '../../schema/template.ts';
import { baseFolderOf, resolvePath } from '../definitions/definition.ts';
import { realPathOf } from '../definitions/scope-files.ts';
import { replaceFile } from '../replace-file.ts';
import { RunError } from '../run-error.ts';
import type { ActionContext } from './action.ts';

/** A file's name holds 255 bytes, and needs room for the text around the value. */
const LONGEST_VALUE = 150;
const NOT_IN_A_NAME = process.platform === 'win32' ? /[\p{Cc}/\\<>:"|?*]/gu : /[\p{Cc}/\\]/gu;
/** The engine makes these paths itself, so one of them may lead the way. */
const OWN_PATHS = new Set(['folder.path', 'file.path']);

const HOME_FILES =
  /^(automations|workflows|agents|config\.yaml|secrets\.json|store|runs?|cache|memory|service)($|[/\\])/i;

/** The latest append to each file, which the next one waits for. */
const appending = new Map<string, Promise<void>>();

function asPartOfName(value: string): string {
  const name = value.replaceAll(NOT_IN_A_NAME, '-').replace(/^\./, '_');
  return name.slice(0, new TextEncoder().encodeInto(name, new Uint8Array(LONGEST_VALUE)).read);
}

function pathOf(template: string, values: Values, scope: string): string {
  const pieces = parseTemplate(template).map((part, index) => {
    if ('text' in part) return part.text;
    const value = printValue(lookUp(values, part.name));
    if (value === '') throw new Error(`{{${part.name}}} is empty`);
    if (index > 0) return asPartOfName(value);
    return OWN_PATHS.has(part.name) ? value : `./${asPartOfName(value)}`;
  });
  return resolvePath(baseFolderOf(scope), pieces.join(''));
}

function realPathToBe(path: string): string {
  const parent = dirname(path);
  return existsSync(path) || parent === path ? realPathOf(path) : join(realPathToBe(parent), basename(path));
}

/** Starts on a line of its own, and leaves no half entry behind. */
async function append(file: string, text: string): Promise<void> {
  const handle = await open(file, 'a+');
  try {
    const { size } = await handle.stat();
    const { buffer: last } = await handle.read(Buffer.from('\n'), 0, 1, Math.max(0, size - 1));
    await handle.appendFile(last.toString() === '\n' ? text : `\n${text}`).catch(async (error: unknown) => {
      await handle.truncate(size);
      throw error;
    });
    await handle.sync();
  } finally {
    await handle.close();
  }
}

function appendInTurn(file: string, text: string): Promise<void> {
  const next = (): Promise<void> => append(file, text);
  const turn = (appending.get(file) ?? Promise.resolve()).then(next, next);
  appending.set(file, turn);
  return turn.finally(() => appending.get(file) === turn && appending.delete(file));
}

export async function saveResult(
  save: NonNullable<Automation['save']>,
  result: Json,
  { automation, values, services, run, log }: ActionContext,
): Promise<void> {
  const printed = printValue(result);
  // An answer to a follow-up question must not take the place of the report that it is about.
  if (run.cause === 'reply' || (save.append && printed === '')) return;
  const text = printed === '' || printed.endsWith('\n') ? printed : `${printed}\n`;
  await run.beginEffect();
  let file = save.path;
  try {
    file = realPathToBe(pathOf(save.path, values, automation.scope));
    if (HOME_FILES.test(relative(realPathOf(services.home), file)))
      throw new Error("that is among Unprompted's own files");
    await mkdir(dirname(file), { recursive: true });
    await (save.append ? appendInTurn(file, text) : replaceFile(file, text));
  } catch (error) {
    log({ type: 'note', text: `The result that could not be saved:\n${printed}` });
    // Only making its folder can meet something that exists.
    const why = fileFaultOf(codeOf(error) === 'EEXIST' ? { code: 'ENOTDIR' } : error);
    throw new RunError('save_failed', `The result could not be saved to ${file}: ${why}`);
  }
  log({ type: 'note', text: `${save.append ? 'Added' : 'Saved'} the result to ${file}` });
}
