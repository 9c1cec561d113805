import { setImmediate } from 'node:timers/promises';
import { keyOf } from '../../schema/identity.ts';
import { fold } from '../../schema/nearest.ts';
import type { LibraryFile, SaveRequest } from '../../schema/rpc/automations.ts';
import type { ImportReport, ImportRequest } from '../../schema/rpc/transfer.ts';
import { runAsProblem } from '../agents/run-as.ts';
import { scopeOf } from '../definitions/drafts.ts';
import { proposeAutomations } from '../definitions/editing.ts';
import { Plan, secretsOf } from '../definitions/plan.ts';
import { definitionOf, type DefinitionFile } from '../definitions/shelves.ts';
import { AUTO, providerNames, splitModel } from '../models/providers.ts';
import { missingSecret } from '../secrets/secrets.ts';
import type { Services } from '../services.ts';
import { Comparison, type Candidate } from './compare.ts';
import type { Destination } from './entry.ts';
import { withIds } from './ids.ts';
import { readImport } from './read.ts';
import { Vault } from './vault.ts';

const isTaken = ({ item }: Candidate): boolean => item.outcome === 'add' || item.outcome === 'overwrite';

function destinationOf(services: Services, present: DefinitionFile[]): Destination {
  const library = present.filter(({ kind }) => kind !== 'automation');
  return {
    idOf: (kind, name) =>
      library.find(
        (file) =>
          file.kind === kind &&
          [file.id, file.checked.value?.name ?? ''].some((own) => fold(own) === fold(name)),
      )?.id,
    hasModel: (model) =>
      model === AUTO || (model.includes('/') && providerNames(services).includes(splitModel(model).provider)),
    now: services.clock.now(),
  };
}

/**
 * A workflow or agent comes in with the automations that use it, and is approved with them. Also notes what
 * each automation would still lack.
 */
function requestsOf(services: Services, scope: string, candidates: Candidate[]): SaveRequest[] {
  const library = new Map<string, Candidate>(
    candidates.flatMap((one) =>
      one.item.kind === 'automation' ? [] : [[`${one.item.kind} ${keyOf(scope, one.item.id)}`, one] as const],
    ),
  );
  const shelves = services.catalog.shelves.with(
    [...library.values()].flatMap((one) => (isTaken(one) ? one.file! : [])),
  );
  const lifted = new Set(candidates.filter(isTaken).flatMap(({ secrets }) => [...(secrets?.keys() ?? [])]));
  const users = new Map<Candidate, 'taken' | 'clash'>();
  const requests: SaveRequest[] = [];
  for (const candidate of candidates) {
    const { item, file, replaces } = candidate;
    const automation =
      item.kind === 'automation' && definitionOf(file as DefinitionFile<'automation'> | undefined);
    if (!automation) continue;
    const plan = new Plan(automation, shelves);
    const used = [
      ...plan.uses.workflows.map((key) => `workflow ${key}`),
      ...plan.uses.agents.map((key) => `agent ${key}`),
    ].flatMap((name) => library.get(name) ?? []);
    const brought = used.filter(isTaken);
    for (const one of brought)
      users.set(one, item.outcome === 'clash' ? (users.get(one) ?? 'clash') : 'taken');
    if (item.outcome === 'clash' || (item.outcome === 'same' && brought.length === 0)) continue;
    item.notes.push(
      ...used.flatMap(({ item: { outcome, kind, id } }) =>
        outcome === 'clash'
          ? `It will use the ${kind} ${id} that is here, which differs from the one in the file`
          : [],
      ),
      ...plan.faults.map(({ message }) => message),
      ...new Set(
        plan.uses.actions.flatMap(
          (one) => runAsProblem(one.action.run_as, { library: shelves, scope: one.scope, services }) ?? [],
        ),
      ),
      ...new Set(
        secretsOf(plan, services).flatMap(({ name }) =>
          lifted.has(name) || services.secrets.sourceOf(name) ? [] : missingSecret(name),
        ),
      ),
    );
    const files = brought.map(
      (one) =>
        ({
          kind: one.item.kind,
          id: one.item.id,
          text: one.file!.text,
          replaces: one.replaces,
        }) as LibraryFile,
    );
    requests.push({ scope, id: item.id, text: file!.text, replaces, library: files });
  }
  for (const one of library.values()) {
    if (!isTaken(one) || users.get(one) === 'taken') continue;
    const clashes = users.has(one);
    one.item.outcome = clashes ? 'clash' : 'failed';
    one.item.notes = [
      clashes
        ? 'It comes only with an automation that clashes'
        : 'No automation that is imported uses it here',
    ];
  }
  return requests;
}

export async function importFile(services: Services, request: ImportRequest): Promise<ImportReport> {
  const { catalog, secrets, automations } = services;
  const scope = scopeOf(services, request.scope);
  await catalog.refresh(scope);
  const present = catalog.shelves
    .all('automation', 'workflow', 'agent')
    .filter((file) => file.scope === scope);
  const { format, entries, notes } = readImport(request.name, request.text, destinationOf(services, present));
  const comparison = new Comparison(services, scope, await Vault.open(services), request.overwrite ?? false);
  const candidates: Candidate[] = [];
  for (const entry of withIds(entries, present)) {
    candidates.push(await comparison.judge(entry));
    // Triggers and webhooks go on during a long import.
    if (candidates.length % 50 === 0) await setImmediate();
  }
  const requests = requestsOf(services, scope, candidates);
  const taken = candidates.filter(isTaken);
  for (const { item, secrets: found } of taken) item.secrets = [...(found?.keys() ?? [])];

  if (!request.dryRun) {
    const unstored = taken
      .flatMap((one) => [...(one.secrets ?? [])])
      .filter(([name]) => !secrets.sourceOf(name));
    if (unstored.length > 0) secrets.setAll(new Map(unstored));
    await proposeAutomations(services, requests);
    const paused = taken.flatMap(({ paused: isPaused, item, file }) =>
      isPaused && item.outcome === 'add' ? file!.key : [],
    );
    if (paused.length > 0) await automations.setPaused(paused, true);
  }
  return { format, items: candidates.map(({ item }) => item), notes };
}
