import * as vscode from 'vscode';

/** Those on this machine's disk; a virtual one has no path that the engine could read. */
export function workspaceFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) =>
    uri.scheme === 'file' ? uri.fsPath : [],
  );
}

export function folderOf(uri: vscode.Uri): string | undefined {
  return vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath;
}

export function folderOfTask({ scope }: vscode.Task): string | undefined {
  return typeof scope === 'object' ? scope.uri.fsPath : undefined;
}
