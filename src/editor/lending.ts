import * as vscode from 'vscode';
import type { EngineApi } from '../schema/rpc/engine.ts';
import type { Presence, WindowApi } from '../schema/rpc/window.ts';

export interface Lending {
  window: Partial<Omit<WindowApi, 'showNotices'>>;
  presence(): Promise<Presence>;
}

/** Lends the window's models, tasks and secrets to the engine, and tells it of editor events and of changes. */
export function lendWindow(_context: vscode.ExtensionContext, _api: EngineApi): Lending {
  return {
    window: { ping: async () => undefined },
    presence: async () => ({
      kind: 'window',
      folders: (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath),
      trusted: vscode.workspace.isTrusted,
    }),
  };
}
