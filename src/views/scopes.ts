import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { HOME_SCOPE } from '../schema/identity.ts';
import { plainLabel } from './text.ts';

const realPaths = new Map<string, string>();

/** A workspace folder's scope, which is its real path. */
export function scopeOfFolder(folder: string): string {
  try {
    if (!realPaths.has(folder)) realPaths.set(folder, realpathSync.native(folder));
  } catch {
    return folder;
  }
  return realPaths.get(folder)!;
}

export function workspaceScopes(): string[] {
  const folders = vscode.workspace.workspaceFolders ?? [];
  return folders.filter(({ uri }) => uri.scheme === 'file').map(({ uri }) => scopeOfFolder(uri.fsPath));
}

/** False for a workspace that only another window has open. */
export function isOpenHere(scope: string): boolean {
  return scope === HOME_SCOPE || workspaceScopes().includes(scope);
}

export function lacksTrust(scope: string): boolean {
  return !vscode.workspace.isTrusted && workspaceScopes().includes(scope);
}

/** Asks only where there is a choice. */
export async function pickScope(placeHolder: string): Promise<string | undefined> {
  const workspaces = (vscode.workspace.isTrusted ? workspaceScopes() : []).map((scope) => ({
    scope,
    label: `$(root-folder) ${plainLabel(basename(scope))}`,
    detail: 'Kept in .vscode/automations, to share through git. In use while the folder is open',
  }));
  if (workspaces.length === 0) return HOME_SCOPE;
  const home = { scope: HOME_SCOPE, label: '$(home) Home', detail: 'Yours alone, in use in every window' };
  return (await vscode.window.showQuickPick([home, ...workspaces], { placeHolder }))?.scope;
}
