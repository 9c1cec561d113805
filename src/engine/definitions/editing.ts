/** Every change that the engine makes to definition files. None overwrites text that its author has not seen. */
import { mkdir, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { UserError } from '../../schema/errors.ts';
import { keyOf } from '../../schema/identity.ts';
import type { SaveRequest } from '../../schema/rpc/automations.ts';
import { keptFolderOf } from '../actions/context.ts';
import { stopRuns } from '../queue/stop.ts';
import { replaceFile } from '../replace-file.ts';
import type { Services } from '../services.ts';
import { forgetState } from '../store/state.ts';
import { forgetWebhookSecrets } from '../triggers/webhook/address.ts';
import { Approvals } from './approvals.ts';
import { coveredBy } from './covered-files.ts';
import { readSoundDraft, type Draft } from './drafts.ts';
import type { DefinitionFile } from './shelves.ts';
import { readText } from './sources.ts';

const WRITES_AT_ONCE = 32;
export const FILE_NAME = /^(?!\.|(?:con|prn|aux|nul|com\d|lpt\d)$)[^\p{Cc}<>:"/\\|?*]{1,120}$/iu;

export interface FileWrite {
  source: Pick<DefinitionFile, 'id' | 'file' | 'text'>;
  replaces: string | undefined;
}

function refuseConflicts(writes: FileWrite[]): void {
  for (const { source, replaces } of writes) {
    if (!FILE_NAME.test(source.id))
      throw new UserError(`"${source.id}" can't be the name of a file`, 'usage');
    const onDisk = readText(source.file);
    if (onDisk === source.text || onDisk === replaces) continue;
    const what =
      replaces === undefined
        ? 'exists already'
        : `was ${onDisk === undefined ? 'removed' : 'changed'} in the meantime`;
    throw new UserError(`${source.file} ${what}, so nothing was saved`, 'conflict');
  }
}

/** Writes all of them or, on a conflict, none. The catalog still has to be refreshed. */
export async function writeDefinitions(writes: FileWrite[]): Promise<void> {
  refuseConflicts(writes);
  for (const folder of new Set(writes.map(({ source }) => dirname(source.file))))
    await mkdir(folder, { recursive: true });
  for (let start = 0; start < writes.length; start += WRITES_AT_ONCE) {
    const some = writes.slice(start, start + WRITES_AT_ONCE);
    await Promise.all(some.map(({ source }) => replaceFile(source.file, source.text)));
  }
}

function writesOf(draft: Draft, request: SaveRequest): FileWrite[] {
  const library = draft.library.map((source, index) => ({
    source,
    replaces: request.library![index]!.replaces,
  }));
  return [...library, { source: draft.source, replaces: request.replaces }];
}

/** Writes and approves. Gives the automation's key. */
export async function saveAutomation(services: Services, request: SaveRequest): Promise<string> {
  const draft = await readSoundDraft(services, request);
  const { key, scope, text } = draft.source;
  await writeDefinitions(writesOf(draft, request));
  await services.store.write(() => new Approvals(services.store, key).grant(coveredBy(draft.plan, text)));
  await services.catalog.refresh(scope);
  services.events.emit('rowsChanged', [key]);
  return key;
}

/**
 * Gives the automations' keys. Nothing that runs today is touched, a workflow or agent included. If one
 * request is refused, none is carried out.
 */
export async function proposeAutomations(services: Services, requests: SaveRequest[]): Promise<string[]> {
  // A workflow or agent that an automation in force names would take effect at once, so it waits too.
  const named = new Set(
    services.automations
      .all()
      .flatMap(({ plan, approved }) =>
        plan && approved ? [...plan.uses.workflows, ...plan.uses.agents] : [],
      ),
  );
  const sources: DefinitionFile[] = [];
  const marks: (() => void)[] = [];
  const newFiles = new Map<string, FileWrite>();
  for (const request of requests) {
    const draft = await readSoundDraft(services, request);
    const { key, scope, id } = draft.source;
    const writes = writesOf(draft, request);
    refuseConflicts(writes);
    sources.push(draft.source);
    const exists = readText(draft.source.file) !== undefined;
    const differing = writes.filter(({ source }) => readText(source.file) !== source.text);
    if (differing.length === 0) continue;
    const atOnce = exists
      ? []
      : differing.filter(
          ({ source, replaces }) =>
            replaces === undefined && (source === draft.source || !named.has(keyOf(scope, source.id))),
        );
    for (const write of atOnce) newFiles.set(write.source.file, write);
    marks.push(() => {
      const approvals = new Approvals(services.store, key);
      if (!exists) approvals.require();
      if (atOnce.length < differing.length) approvals.propose({ change: { ...request, scope, id } });
    });
  }
  const keys = sources.map(({ key }) => key);
  if (marks.length === 0) return keys;
  // The marks are stored before the files appear, so none is ever seen unmarked.
  await services.store.write(() => marks.forEach((mark) => mark()));
  await writeDefinitions([...newFiles.values()]);
  for (const scope of new Set(sources.map((source) => source.scope))) await services.catalog.refresh(scope);
  services.events.emit('rowsChanged', keys);
  return keys;
}

export async function proposeAutomation(services: Services, request: SaveRequest): Promise<string> {
  return (await proposeAutomations(services, [request]))[0]!;
}

export async function deleteAutomation(
  services: Services,
  { key, scope, id, file }: DefinitionFile,
): Promise<void> {
  const { store, runs, catalog, home } = services;
  await rm(file, { force: true });
  await catalog.refresh(scope);
  const keys = [key, ...['notices', 'drafts'].map((kind) => keyOf(scope, `${kind}/${id}`))];
  await stopRuns(services, keys);
  await store.write(() => {
    for (const owner of keys) {
      runs.remove('key = ?', owner);
      forgetState(store, owner);
    }
    store.change('DELETE FROM repeats WHERE key = ?', key);
  });
  forgetWebhookSecrets(key, services);
  await runs.sweepFiles();
  for (const purpose of ['work', 'memory'] as const)
    await rm(keptFolderOf(home, key, purpose), { recursive: true, force: true });
}
