import { readDefinition } from '../../../src/schema/files/read.ts';
import type { Workflow } from '../../../src/schema/files/workflow.ts';
import { HOME_SCOPE, keyOf, splitKey } from '../../../src/schema/identity.ts';
import type { LibraryFile } from '../../../src/schema/rpc/automations.ts';
import type { Offers } from '../../../src/schema/webview/form.ts';

export interface KnownWorkflow {
  key: string;
  text: string;
  /** Undefined if its file has errors. */
  workflow: Workflow | undefined;
  /** It would be saved with the automation. */
  drafted: boolean;
}

export function knownWorkflows(offers: Offers, drafted: LibraryFile[], scope: string): KnownWorkflow[] {
  const files = [
    ...offers.library.map(({ kind, key, text = '' }) => ({ kind, key, text, drafted: false })),
    ...drafted.map(({ kind, id, text }) => ({ kind, key: keyOf(scope, id), text, drafted: true })),
  ].filter(({ kind }) => kind === 'workflow');
  return [...new Map(files.map((file) => [file.key, file])).values()].map((file) => ({
    key: file.key,
    text: file.text,
    drafted: file.drafted,
    workflow: readDefinition('workflow', file.text).value,
  }));
}

/** Those that a file in `scope` can name, each with the name that it would use. */
export function inReach<Item extends { key: string }>(items: Item[], scope: string): [string, Item][] {
  return items.flatMap((item): [string, Item][] => {
    const owner = splitKey(item.key);
    if (owner.scope === scope) return [[owner.id, item]];
    return owner.scope === HOME_SCOPE ? [[item.key, item]] : [];
  });
}
