import { idFromName } from '../../schema/identity.ts';
import { FILE_NAME } from '../definitions/editing.ts';
import type { DefinitionFile } from '../definitions/shelves.ts';
import { plainName, type Entry } from './entry.ts';

/** Takes the first free of `id`, `id-2` and so on. Case does not count, as on most disks. */
export function numbered(id: string, taken: Set<string>): string {
  let free = id;
  for (let number = 2; taken.has(free.toLowerCase()); number++) free = `${id}-${number}`;
  taken.add(free.toLowerCase());
  return free;
}

/**
 * Gives each entry its id, the same at each import of a file. An entry without one takes that of the
 * automation in `present` with its name, in any letter case. An entry that is repeated counts once.
 */
export function withIds(entries: Entry[], present: DefinitionFile[]): (Entry & { id: string })[] {
  const byName = new Map<string, string>();
  const spellings = new Map<string, string>();
  for (const { kind, id, checked } of present) {
    const name = `${kind} ${plainName(checked.value?.name ?? id).toLowerCase()}`;
    if (!byName.has(name) || id.length < byName.get(name)!.length) byName.set(name, id);
    spellings.set(`${kind} ${id.toLowerCase()}`, id);
  }
  const taken = { automation: new Set<string>(), workflow: new Set<string>(), agent: new Set<string>() };
  const seen = new Set<string>();
  return entries.flatMap((entry) => {
    const { kind, text } = entry;
    const name = plainName(entry.name);
    const content = JSON.stringify([kind, entry.id, text]);
    if (text !== undefined && seen.has(content)) return [];
    seen.add(content);
    const stem = idFromName(name);
    const wanted =
      entry.id ??
      byName.get(`${kind} ${name.toLowerCase()}`) ??
      (FILE_NAME.test(stem) ? stem : `${stem}-${kind}`);
    const id = numbered(wanted, taken[kind]);
    if (id !== wanted && kind !== 'automation')
      return { ...entry, id: wanted, text: undefined, notes: [`The file has another ${kind} with this id`] };
    return { ...entry, id: spellings.get(`${kind} ${id.toLowerCase()}`) ?? id };
  });
}
