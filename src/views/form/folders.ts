import { homedir } from 'node:os';
import { basename, isAbsolute, relative, sep } from 'node:path';
import * as vscode from 'vscode';
import { HOME_SCOPE } from '../../schema/identity.ts';
import type { Offers } from '../../schema/webview/form.ts';
import { scopeOfFolder, workspaceScopes } from '../scopes.ts';

/** Where an automation can be saved: the home, then each trusted workspace folder. */
export function scopesOnOffer(): Offers['scopes'] {
  const workspaces = vscode.workspace.isTrusted ? workspaceScopes() : [];
  return [
    { scope: HOME_SCOPE, label: 'your home' },
    ...workspaces.map((scope) => ({ scope, label: `the workspace “${basename(scope)}”` })),
  ];
}

function within(root: string, folder: string): string | undefined {
  const path = relative(root, folder);
  const parts = path.split(sep);
  return parts[0] === '..' || isAbsolute(path) ? undefined : parts.join('/');
}

/** A folder as a file should name it, so that the file also works on another computer. */
export function portablePath(folder: string, scope: string): string {
  const inWorkspace = scope === HOME_SCOPE ? undefined : within(scope, scopeOfFolder(folder));
  if (inWorkspace !== undefined) return inWorkspace || '.';
  const inHome = within(homedir(), folder);
  return inHome === undefined ? folder : `~/${inHome}`;
}

export async function chooseFolder(scope: string): Promise<vscode.Uri | undefined> {
  const chosen = await vscode.window.showOpenDialog({
    canSelectFiles: false,
    canSelectFolders: true,
    openLabel: 'Choose Folder',
    defaultUri: scope === HOME_SCOPE ? undefined : vscode.Uri.file(scope),
  });
  return chosen?.[0];
}
