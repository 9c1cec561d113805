import { basename, join } from 'node:path';
import type { TriggerSettings } from '../../../schema/kinds.ts';
import type { Values } from '../../../schema/template.ts';
import { lowerFor, type LoopCounts } from '../../queue/loops.ts';
import type { TriggerEvent } from '../trigger.ts';
import type { Touch } from './settling.ts';

const MOST_IN_TEXT = 20;

export interface Change extends Touch {
  path: string;
  kind: TriggerSettings<'folder'>['events'][number];
}

export function folderValues(folder: string, changes: Pick<Change, 'path' | 'kind'>[]): Values {
  const paths = (removed: boolean): string[] =>
    changes.filter(({ kind }) => (kind === 'removed') === removed).map(({ path }) => join(folder, path));
  const lines = changes.slice(0, MOST_IN_TEXT).map(({ kind, path }) => `${kind}: ${join(folder, path)}`);
  if (changes.length > MOST_IN_TEXT) lines.push(`and ${changes.length - MOST_IN_TEXT} more`);
  return {
    folder: { path: folder, changed_paths: paths(false), removed_paths: paths(true) },
    text: lines.join('\n'),
  };
}

/** One event for all the changes, or one for each file. */
export function eventsOf(
  key: string,
  folder: string,
  changes: Change[],
  perFile: boolean,
): { event: TriggerEvent; changes: Change[] }[] {
  const sorted = changes.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  const groups = perFile || sorted.length === 0 ? sorted.map((change) => [change]) : [sorted];
  return groups.map((group) => {
    const values = folderValues(folder, group);
    if (perFile) values.file = { path: join(folder, group[0]!.path), name: basename(group[0]!.path) };
    const counts = group.reduce<LoopCounts | undefined>(
      (lowest, change) => lowerFor(key, lowest, change.counts),
      undefined,
    );
    return { event: { values, counts }, changes: group };
  });
}
