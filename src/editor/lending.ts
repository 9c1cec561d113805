import * as vscode from 'vscode';
import type { AutomationRow } from '../schema/rpc/automations.ts';
import type { EngineApi } from '../schema/rpc/engine.ts';
import type { Presence, WindowApi } from '../schema/rpc/window.ts';
import { askModel } from './ask-model.ts';
import { Calls } from './calls.ts';
import { runEditorCommand } from './editor-commands.ts';
import { watchEditorEvents } from './events/editor-events.ts';
import { listEditorModels } from './model-list.ts';
import { WindowPresence } from './presence.ts';
import { runTask } from './tasks/run.ts';

export interface Lending {
  window: Omit<WindowApi, 'showNotices'>;
  presence(): Promise<Presence>;
  /** Takes every row. The editor is watched only while some automation starts on its events. */
  rowsChanged(rows: Iterable<AutomationRow>): void;
  /** Ends the tasks and model requests of an engine that has gone. */
  disconnected(): void;
}

/** Lends the window's models, tasks and secrets to the engine, and tells it of editor events and of changes. */
export function lendWindow(context: vscode.ExtensionContext, api: EngineApi): Lending {
  const calls = new Calls();
  const presence = new WindowPresence(context.secrets, api);
  let events: vscode.Disposable | undefined;
  const stopWatching = (): void => {
    events?.dispose();
    events = undefined;
  };
  context.subscriptions.push(presence, { dispose: stopWatching });

  return {
    window: {
      // The workbench carries this out, so a remote host that has lost its window gives no answer.
      ping: async () => void (await vscode.commands.executeCommand('setContext', 'unprompted.lending', true)),
      listModels: async () => (await listEditorModels()).map(({ info }) => info),
      askModel: (callId, request) =>
        calls.run(callId, (token) =>
          askModel(request, (text) => api.progress(callId, text).catch(() => undefined), token),
        ),
      runTask: (callId, task) => calls.run(callId, (token) => runTask(task, token)),
      runEditorCommand: (callId, command, args) => calls.run(callId, () => runEditorCommand(command, args)),
      cancel: async (callId) => calls.cancel(callId),
      readSecret: async (name) => (await context.secrets.get(name)) ?? null,
    },
    presence: () => presence.current(),
    rowsChanged(rows) {
      if (![...rows].some(({ trigger, enabled }) => trigger === 'editor' && enabled)) return stopWatching();
      events ??= watchEditorEvents((event) =>
        api
          .editorEvent(event)
          .catch((error: unknown) => console.error(`Unprompted lost a ${event.event} event`, error)),
      );
    },
    disconnected: () => calls.cancelAll(),
  };
}
