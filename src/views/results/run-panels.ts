import * as vscode from 'vscode';
import { UserError } from '../../schema/errors.ts';
import type { Fix } from '../../schema/rpc/authoring.ts';
import {
  anchorOf,
  workflowOfRun,
  type ResultsPage,
  type RunHost,
  type RunInput,
} from '../../schema/webview/results.ts';
import type { Shell } from '../shell.ts';
import type { Panel } from '../webview/panel.ts';
import { Panels } from '../webview/panels.ts';
import { sendChanges } from './changes.ts';
import { OpenReadings } from './open-readings.ts';

async function openText(content: string, language: string): Promise<void> {
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content, language }));
}

function attach({ api, live }: Shell, panel: Panel<RunInput, ResultsPage>): RunHost {
  const { input, view } = panel;
  const { executeCommand } = vscode.commands;
  const workflow = workflowOfRun(input.key);
  // Kept here, so that what is applied is what the engine proposed.
  const fixes = new Map<string, Fix>();
  const readings = new OpenReadings(api);
  panel.own(
    panel.onReady(() => readings.closeAll()),
    view.onDidChangeViewState(() => view.visible || readings.closeAll()),
    { dispose: () => readings.closeAll() },
  );
  sendChanges(live, panel, input.key);

  async function resultOf(runId: string): Promise<string> {
    const { result } = (await api.getRun(runId)).run;
    return typeof result === 'string' ? result : JSON.stringify(result, null, 2);
  }

  return {
    history: (query) => api.history(query),
    openReading: (runId) => readings.open(runId),
    read: (reading) => api.read(reading),
    closeReading: (reading) => readings.close(reading),
    markRead: (runIds) => api.markRead(runIds),
    stop: (runId) => api.stop(runId),
    retry: (runId) => api.retry(runId),
    replay: (runId) => api.replay(runId),
    reply: (runId, text) => api.reply(runId, text),
    changedFiles: (runId) => api.changedFiles(runId),
    undo: (runId) => api.undo(runId),
    async suggestFix(runId) {
      const fix = await api.suggestFix(runId);
      fixes.set(runId, fix);
      return fix;
    },
    async applyFix(runId) {
      const fix = fixes.get(runId);
      if (!fix) throw new UserError('That suggestion is out of date. Ask for a new one');
      await api.applyFix(fix);
      fixes.delete(runId);
    },
    // The engine holds local models back for a while after this, so a closed page leaves nothing on.
    async chatting() {
      await api.setChatting(true);
      await api.setChatting(false);
    },
    openFile: async (path) => executeCommand('vscode.open', vscode.Uri.file(path)),
    openText,
    copyResult: async (runId) => vscode.env.clipboard.writeText(await resultOf(runId)),
    openResult: async (runId) => openText(await resultOf(runId), 'plaintext'),
    showHistory: async () =>
      executeCommand('unprompted.showHistory', workflow ? { workflow } : { automation: input.key }),
    async edit() {
      if (!workflow) return executeCommand('unprompted.edit', input.key);
      const row = (await api.library()).find(({ kind, key }) => kind === 'workflow' && key === workflow);
      if (!row) throw new UserError('That workflow no longer exists');
      await executeCommand('vscode.open', vscode.Uri.file(row.file));
    },
  };
}

/** Gives what opens a run's page. */
export function runPanels(shell: Shell): (runId: string) => Promise<void> {
  const { context, api } = shell;
  const panels = new Panels<RunInput, RunHost, ResultsPage>(context, {
    type: 'unprompted.run',
    bundle: 'run',
    icon: 'comment-discussion',
    identity: ({ key }) => key,
    attach: (panel) => attach(shell, panel),
  });

  return async (runId) => {
    const { run, name } = await api.peek(runId);
    const input: RunInput = { key: run.key, name, anchor: anchorOf(run), askedAt: Date.now() };
    const panel = panels.open(input, name);
    Object.assign(panel.input, input);
    panel.view.title = name;
    panel.page.show(input);
  };
}
