import { basename, dirname, resolve } from 'node:path';
import { checkLinks, checkWorkflowLinks } from '../../schema/checks/links.ts';
import type { FileKind } from '../../schema/files/read.ts';
import { HOME_SCOPE, keyOf } from '../../schema/identity.ts';
import type { Problem } from '../../schema/problem.ts';
import type { FileCheck } from '../../schema/rpc/automations.ts';
import { refreshModels } from '../models/availability.ts';
import type { Services } from '../services.ts';
import { readDraft, type DraftText } from './drafts.ts';
import { missingFollowed, obstaclesTo } from './plan.ts';
import { realPathOf } from './scope-files.ts';
import type { DefinitionFile, Shelves } from './shelves.ts';
import { reader, readText, unreadable } from './sources.ts';

function kindOf(file: string, text: string): FileKind {
  const folder = basename(dirname(file));
  if (/\.md$/i.test(file)) return basename(dirname(dirname(file))) === '.github' ? 'editorAgent' : 'agent';
  if (folder === 'automations') return 'automation';
  if (folder === 'workflows') return 'workflow';
  if (/^config\.ya?ml$/i.test(basename(file))) return 'config';
  return /^steps\s*:/m.test(text) ? 'workflow' : 'automation';
}

async function checkWithLinks(
  { kind, key, scope, file, text, checked }: DefinitionFile,
  shelves: Shelves,
): Promise<FileCheck> {
  const automation = kind === 'automation' && shelves.file(kind, key)?.checked.value;
  const workflow = kind === 'workflow' && shelves.shelf.workflow(key);
  const faults = [
    ...(automation ? checkLinks(automation, scope, shelves.shelf) : []),
    ...(automation ? missingFollowed(automation, scope, shelves) : []),
    ...(workflow ? checkWorkflowLinks(workflow, key, shelves.shelf) : []),
  ];
  return { file, problems: checked.problems ?? (await reader()).locate(text, faults) };
}

/** A file outside any scope is checked as if it were in the home. */
export async function checkFile(services: Services, path: string, given?: string): Promise<FileCheck> {
  const { catalog } = services;
  const file = resolve(path);
  let text: string | undefined;
  try {
    text = given ?? readText(file);
  } catch (error) {
    return { file, problems: [unreadable(error)] };
  }
  if (text === undefined) return { file, problems: [unreadable('there is no such file')] };
  const kind = kindOf(file, text);
  if (kind !== 'automation' && kind !== 'workflow')
    return { file, problems: (await catalog.sources.check(kind, text)).checked.problems ?? [] };
  const source = await catalog.sources.check(kind, text);
  const workspace = /^(.*)[/\\]\.vscode[/\\]automations(?:[/\\]workflows)?$/.exec(dirname(file))?.[1];
  const scope = workspace ? realPathOf(workspace) : HOME_SCOPE;
  // What it names can't be looked up in a workspace that nobody holds.
  if (!catalog.has(scope)) return { file, problems: source.checked.problems ?? [] };
  const id = basename(file).replace(/\.[^.]*$/, '');
  const definition = { ...source, kind, key: keyOf(scope, id), scope, id, file };
  return checkWithLinks(definition, catalog.shelves.with([definition]));
}

export async function checkAll({ catalog: { shelves }, config }: Services): Promise<FileCheck[]> {
  const definitions = shelves.all('automation', 'workflow', 'agent');
  return [
    ...(config.problems.length > 0 ? [{ file: config.file, problems: config.problems }] : []),
    ...(await Promise.all(definitions.map((definition) => checkWithLinks(definition, shelves)))),
  ];
}

export async function checkDraft(services: Services, request: DraftText): Promise<Problem[]> {
  const { plan, problems } = await readDraft(services, request);
  if (!plan) return problems;
  if (plan.uses.actions.some(({ action }) => action.ask ?? action.agent)) await refreshModels(services);
  return (await reader()).locate(request.text, obstaclesTo(plan, services));
}
