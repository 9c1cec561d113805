import type { FileKinds } from '../../schema/files/read.ts';
import { resolveName } from '../../schema/identity.ts';
import type { Shelf } from '../../schema/uses.ts';
import type { Definition, Library } from './definition.ts';
import type { DefinitionKind } from './scope-files.ts';
import type { Source } from './sources.ts';

/** A definition's file, sound or not. */
export interface DefinitionFile<Kind extends DefinitionKind = DefinitionKind> extends Source<
  FileKinds[Kind]
> {
  kind: Kind;
  key: string;
  scope: string;
  id: string;
  file: string;
}

export function definitionOf<Kind extends DefinitionKind>(
  source: DefinitionFile<Kind> | undefined,
): Definition<FileKinds[Kind]> | undefined {
  const spec = source?.checked.value;
  if (!source || !spec) return undefined;
  const { key, scope, id, file } = source;
  return { key, scope, id, file, name: spec.name ?? id, spec };
}

/** The definitions at one moment. A run keeps the one it started with, so it runs only what was approved. */
export class Shelves implements Library {
  private readonly files = new Map<string, DefinitionFile>();

  readonly shelf: Shelf = {
    workflow: (key) => this.file('workflow', key)?.checked.value,
    agent: (key) => this.file('agent', key)?.checked.value,
  };

  /** Of two files with one key, the later counts. */
  constructor(files: DefinitionFile[]) {
    for (const file of files) this.files.set(`${file.kind} ${file.key}`, file);
  }

  with(files: DefinitionFile[]): Shelves {
    return files.length === 0 ? this : new Shelves([...this.files.values(), ...files]);
  }

  all<Kind extends DefinitionKind>(...kinds: Kind[]): DefinitionFile<Kind>[] {
    return [...this.files.values()].filter(({ kind }) =>
      kinds.includes(kind as Kind),
    ) as DefinitionFile<Kind>[];
  }

  file<Kind extends DefinitionKind>(kind: Kind, key: string): DefinitionFile<Kind> | undefined {
    return this.files.get(`${kind} ${key}`) as DefinitionFile<Kind> | undefined;
  }

  workflow(scope: string, name: string): Definition<FileKinds['workflow']> | undefined {
    return definitionOf(this.file('workflow', resolveName(scope, name)));
  }

  agent(scope: string, name: string): Definition<FileKinds['agent']> | undefined {
    return definitionOf(this.file('agent', resolveName(scope, name)));
  }
}
