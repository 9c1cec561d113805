import type * as vscode from 'vscode';
import type { EngineApi } from '../schema/rpc/engine.ts';
import type { Live } from './live.ts';

/** What every view is given. */
export interface Shell {
  context: vscode.ExtensionContext;
  api: EngineApi;
  live: Live;
}
