/** A change to one of the files that an automation or workflow is made of. */
import { UserError } from '../../schema/errors.ts';
import { keyOf, splitKey } from '../../schema/identity.ts';
import type { Fix } from '../../schema/rpc/authoring.ts';
import { Approvals } from '../definitions/approvals.ts';
import { coveredBy } from '../definitions/covered-files.ts';
import { draftFile } from '../definitions/drafts.ts';
import { writeDefinitions } from '../definitions/editing.ts';
import { Plan } from '../definitions/plan.ts';
import { definitionOf, type DefinitionFile } from '../definitions/shelves.ts';
import type { Services } from '../services.ts';

export type EditableFile = DefinitionFile<'automation'> | DefinitionFile<'workflow'>;

/** The automation with this key and its workflows; or, for a workflow that was run by hand, that workflow. */
export function filesOf({ catalog: { shelves }, automations }: Services, key: string): EditableFile[] {
  const { scope, id } = splitKey(key);
  const workflowId = /^workflows\/(.+)/.exec(id)?.[1];
  const own = workflowId
    ? shelves.file('workflow', keyOf(scope, workflowId))
    : shelves.file('automation', key);
  if (!own) throw new UserError('That run has no saved file to change', 'usage');
  const workflows = automations.get(key)?.plan?.uses.workflows ?? [];
  return [own, ...workflows.flatMap((workflow) => shelves.file('workflow', workflow) ?? [])];
}

interface Outcome {
  /** What the change would break. Faults that were there before it are not held against it. */
  faults: string[];
  plan?: Plan;
}

export async function tryChange(
  services: Services,
  key: string,
  file: EditableFile,
  text: string,
): Promise<Outcome> {
  const changed = await draftFile(services, file.kind, file.scope, file.id, text);
  const { problems } = changed.checked;
  if (problems) return { faults: problems.map(({ line, message }) => `Line ${line}: ${message}`) };
  const shelves = services.catalog.shelves.with([changed]);
  const automation = definitionOf(shelves.file('automation', key));
  const plan = automation && new Plan(automation, shelves);
  const known = new Set(services.automations.get(key)?.plan?.faults.map(({ message }) => message));
  return {
    plan,
    faults: (plan?.faults ?? []).map(({ message }) => message).filter((message) => !known.has(message)),
  };
}

export async function applyFix(
  services: Services,
  { key, file: path, before, after }: Omit<Fix, 'explanation'>,
): Promise<void> {
  const { catalog, store, automations, events } = services;
  const file = filesOf(services, key).find((candidate) => candidate.file === path);
  if (!file) throw new UserError(`${path} is not one of that automation's files`, 'usage');
  const { plan, faults } = await tryChange(services, key, file, after);
  if (faults.length > 0) throw new UserError(`Nothing was changed. ${faults[0]}`);
  // The user has seen this change and no more, so it carries an approval on but never gives the first.
  const wasApproved = file.text === before && automations.get(key)?.checkApproval();
  await writeDefinitions([{ source: { ...file, text: after }, replaces: before }]);
  if (plan && wasApproved) {
    const covered = coveredBy(plan, plan.shelves.file('automation', key)!.text);
    await store.write(() => new Approvals(store, key).grant(covered));
  }
  await catalog.refresh(file.scope);
  events.emit('rowsChanged', [key]);
}
