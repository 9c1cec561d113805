import { readdirSync, realpathSync, type Dirent } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf } from '../../schema/errors.ts';
import type { FileKind } from '../../schema/files/read.ts';
import { HOME_SCOPE } from '../../schema/identity.ts';

export type DefinitionKind = 'automation' | 'workflow' | 'agent';

interface Place {
  kind: DefinitionKind;
  reads: FileKind;
  folder: string;
  ending: RegExp;
}

export interface FoundFile extends Place {
  id: string;
  file: string;
  /** The folder that really holds it, if it is a link. */
  linkedFolder?: string;
}

const YAML = /\.ya?ml$/i;

/** Where a scope keeps each kind of definition. New files go to the first place of their kind. */
export function placesOf(home: string, scope: string): Place[] {
  const isHome = scope === HOME_SCOPE;
  const root = isHome ? home : join(scope, '.vscode', 'automations');
  const places: Place[] = [
    {
      kind: 'automation',
      reads: 'automation',
      folder: isHome ? join(root, 'automations') : root,
      ending: YAML,
    },
    { kind: 'workflow', reads: 'workflow', folder: join(root, 'workflows'), ending: YAML },
    { kind: 'agent', reads: 'agent', folder: join(root, 'agents'), ending: /\.md$/i },
  ];
  if (isHome) return places;
  return [
    ...places,
    {
      kind: 'agent',
      reads: 'editorAgent',
      folder: join(scope, '.github', 'agents'),
      ending: /\.agent\.md$/i,
    },
  ];
}

export function newFileFor(home: string, scope: string, kind: DefinitionKind, id: string): string {
  const { folder } = placesOf(home, scope).find((place) => place.kind === kind)!;
  return join(folder, `${id}.${kind === 'agent' ? 'md' : 'yaml'}`);
}

export function filesIn(place: Place): FoundFile[] {
  return entriesOf(place.folder)
    .filter((entry) => place.ending.test(entry.name) && !entry.name.startsWith('.') && !entry.isDirectory())
    .map((entry) => {
      const file = join(place.folder, entry.name);
      // A colon would end the scope in the definition's key.
      const id = entry.name.replace(place.ending, '').replaceAll(':', '-');
      return {
        ...place,
        id,
        file,
        linkedFolder: entry.isSymbolicLink() ? dirname(realPathOf(file)) : undefined,
      };
    });
}

/** The path as given, if it leads nowhere. */
export function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).toSorted((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return [];
    throw error;
  }
}
