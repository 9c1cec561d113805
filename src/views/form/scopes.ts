import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, relative, sep } from 'node:path';
import * as vscode from 'vscode';
import { HOME_SCOPE } from '../../schema/identity.ts';
import type { Offers } from '../../schema/webview/form.ts';

/** Where an automation can be saved: the home, then each trusted workspace folder. */
export async function scopesOnOffer(): Promise<Offers['scopes']> {
  const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
  const workspaces = folders
    .filter(({ uri }) => uri.scheme === 'file')
    .map(async ({ uri, name }) => ({
      scope: await realpath(uri.fsPath).catch(() => uri.fsPath),
      label: `Workspace: ${name}`,
    }));
  return [{ scope: HOME_SCOPE, label: 'Home' }, ...(await Promise.all(workspaces))];
}

function within(root: string, folder: string): string | undefined {
  const path = relative(root, folder);
  const parts = path.split(sep);
  return parts[0] === '..' || isAbsolute(path) ? undefined : parts.join('/');
}

/** A folder as a file should name it, so that the file also works on another computer. */
export function portablePath(folder: string, scope: string): string {
  const inWorkspace = scope === HOME_SCOPE ? undefined : within(scope, folder);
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
