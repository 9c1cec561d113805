import { basename, dirname, join, relative, resolve } from 'node:path';
import type * as vscode from 'vscode';
import { homeFolder } from '../../link/home.ts';
import { HOME_SCOPE, keyOf } from '../../schema/identity.ts';
import { scopeOfFolder } from '../scopes.ts';

const KINDS = ['automation', 'workflow', 'agent'] as const;
type Kind = (typeof KINDS)[number];

export function folderFor(scope: string, kind: Kind): string {
  if (scope === HOME_SCOPE) return join(homeFolder(), `${kind}s`);
  return join(scope, '.vscode', 'automations', kind === 'automation' ? '' : `${kind}s`);
}

const isSame = (a: string, b: string): boolean => relative(a, b) === '';

/** What a document defines, going by where it is kept. */
export function definitionIn({
  uri,
}: vscode.TextDocument): { kind: Kind | 'config'; key: string } | undefined {
  const [, id, ending] = /^([^.].*)\.(ya?ml|md)$/i.exec(basename(uri.fsPath)) ?? [];
  if (uri.scheme !== 'file' || id === undefined) return undefined;
  if (isSame(uri.fsPath, join(homeFolder(), 'config.yaml'))) return { kind: 'config', key: id };
  const folder = dirname(uri.fsPath);
  for (const kind of KINDS.filter((each) => (each === 'agent') === (ending!.toLowerCase() === 'md'))) {
    const workspace = resolve(folder, kind === 'automation' ? '../..' : '../../..');
    if (isSame(folder, folderFor(HOME_SCOPE, kind))) return { kind, key: keyOf(HOME_SCOPE, id) };
    if (isSame(folder, folderFor(workspace, kind))) return { kind, key: keyOf(scopeOfFolder(workspace), id) };
  }
  return undefined;
}
