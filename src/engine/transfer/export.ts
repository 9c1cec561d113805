import { UserError } from '../../schema/errors.ts';
import { HOME_SCOPE } from '../../schema/identity.ts';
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
  const files = chosen.map((automation): Exported => {
    const id = numbered(automation.source.id, taken);
    if (automation.paused) paused.push(id);
    return { kind: 'automation', id, text: redact(automation.source) };
  });
  return writeExport(
    [...files, ...library.map((file) => ({ kind: file.kind, id: file.id, text: redact(file) }))],
    paused,
  );
}
