import { basename, dirname, resolve } from 'node:path';
import type { FileKind } from '../../schema/files/read.ts';
import { HOME_SCOPE, keyOf } from '../../schema/identity.ts';
import type { Problem } from '../../schema/problem.ts';
import type { FileCheck } from '../../schema/rpc/automations.ts';
import { refreshModels } from '../models/availability.ts';
import type { Services } from '../services.ts';
import { readDraft, type DraftText } from './drafts.ts';
import { obstaclesTo, Plan } from './plan.ts';
import { realPathOf } from './scope-files.ts';
import { reader, readText, unreadable } from './sources.ts';

function kindOf(file: string, text: string): FileKind {
  const folder = basename(dirname(file));
  if (/\.md$/i.test(file)) return basename(dirname(dirname(file))) === '.github' ? 'editorAgent' : 'agent';
  if (folder === 'automations') return 'automation';
  if (folder === 'workflows') return 'workflow';
  if (/^config\.ya?ml$/i.test(basename(file))) return 'config';
  return /^steps\s*:/m.test(text) ? 'workflow' : 'automation';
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
  if (kind !== 'automation')
    return { file, problems: (await catalog.sources.check(kind, text)).checked.problems ?? [] };
  const { checked } = await catalog.sources.check(kind, text);
  if (checked.problems) return { file, problems: checked.problems };
  const inWorkspace = basename(dirname(dirname(file))) === '.vscode';
  const scope = inWorkspace ? realPathOf(resolve(file, '../../..')) : HOME_SCOPE;
  // What it names can't be looked up in a workspace that nobody holds.
  if (inWorkspace && !catalog.has(scope)) return { file, problems: [] };
  const id = basename(file).replace(/\.[^.]*$/, '');
  const plan = new Plan(
    { key: keyOf(scope, id), scope, id, name: id, file, spec: checked.value },
    catalog.shelves,
  );
  return { file, problems: (await reader()).locate(text, plan.faults) };
}

export async function checkAll(services: Services): Promise<FileCheck[]> {
  const { catalog, config, automations } = services;
  const { locate } = await reader();
  const definitions = catalog.shelves
    .all('automation', 'workflow', 'agent')
    .map(({ kind, key, file, text, checked }) => {
      const faults = kind === 'automation' ? (automations.get(key)?.plan?.faults ?? []) : [];
      return { file, problems: checked.problems ?? (faults.length > 0 ? locate(text, faults) : []) };
    });
  return [
    ...(config.problems.length > 0 ? [{ file: config.file, problems: config.problems }] : []),
    ...definitions,
  ];
}

export async function checkDraft(services: Services, request: DraftText): Promise<Problem[]> {
  const { plan, problems } = await readDraft(services, request);
  if (!plan) return problems;
  if (plan.uses.actions.some(({ action }) => action.ask ?? action.agent)) await refreshModels(services);
  return (await reader()).locate(request.text, obstaclesTo(plan, services));
}
