import { UserError } from '../../schema/errors.ts';
import { HOME_SCOPE, resolveName } from '../../schema/identity.ts';
import type { DefinitionFile } from '../definitions/shelves.ts';
import type { ManagedAutomation } from '../managed-automation.ts';
import type { Services } from '../services.ts';
import { writeExport, type Exported } from './formats/unprompted.ts';
import { numbered } from './ids.ts';
import { redactor } from './redact.ts';
import { Vault } from './vault.ts';

function libraryOf(automations: ManagedAutomation[], { catalog: { shelves } }: Services): DefinitionFile[] {
  const used = automations.flatMap(({ plan }) => [
    ...(plan?.uses.workflows ?? []).map((key) => shelves.file('workflow', key)),
    ...(plan?.uses.agents ?? []).map((key) => shelves.file('agent', key)),
  ]);
  const files = new Map<string, DefinitionFile>();
  for (const file of used.filter((one) => one !== undefined)) {
    const twin = files.get(`${file.kind} ${file.id}`) ?? file;
    if (twin.text !== file.text)
      throw new UserError(
        `${twin.file} and ${file.file} differ but have one id. Export the automations that use them separately`,
        'usage',
      );
    files.set(`${file.kind} ${file.id}`, twin);
  }
  return [...files.values()];
}

/** Under another id in the export, the automation that one follows would be mistaken for its namesake. */
function refuseLostFollowers(chosen: ManagedAutomation[], renamed: Map<string, string>): void {
  for (const { source } of chosen) {
    const { after, run_failed: failed } = source.checked.value?.when ?? {};
    for (const name of [after?.automation ?? [], failed?.automations ?? []].flat()) {
      const file = renamed.get(resolveName(source.scope, name));
      if (file)
        throw new UserError(
          `${source.file} follows ${file}, whose id another automation has too. Export them apart from that one`,
          'usage',
        );
    }
  }
}

export async function exportFile(services: Services, refs: string[]): Promise<string> {
  const { automations } = services;
  const isOfHome = ({ source }: ManagedAutomation): number => Number(source.scope === HOME_SCOPE);
  const chosen = [
    ...new Set(refs.length > 0 ? refs.map((ref) => automations.find(ref)) : automations.all()),
  ].toSorted((a, b) => isOfHome(b) - isOfHome(a) || (a.source.key < b.source.key ? -1 : 1));
  const library = libraryOf(chosen, services);
  const unread = [...chosen.map(({ source }) => source), ...library].find(
    ({ text, checked }) => !text && checked.problems?.[0]?.message.includes("can't be read"),
  );
  if (unread)
    throw new UserError(`${unread.file} can't be exported. ${unread.checked.problems![0]!.message}`);

  const redact = redactor(services, await Vault.open(services));
  const taken = new Set<string>();
  const paused: string[] = [];
  const renamed = new Map<string, string>();
  const files = chosen.map((automation): Exported => {
    const id = numbered(automation.source.id, taken);
    if (id !== automation.source.id) renamed.set(automation.source.key, automation.source.file);
    if (automation.paused) paused.push(id);
    return { kind: 'automation', id, text: redact(automation.source) };
  });
  refuseLostFollowers(chosen, renamed);
  return writeExport(
    [...files, ...library.map((file) => ({ kind: file.kind, id: file.id, text: redact(file) }))],
    paused,
  );
}
