import * as vscode from 'vscode';
import { registerApproval } from './actions/approval.ts';
import { registerAutomationCommands } from './actions/automations.ts';
import { registerLibraryCommands } from './actions/library.ts';
import { registerOpenCommands } from './actions/open.ts';
import { registerPreview } from './actions/preview.ts';
import { registerSecretCommands } from './actions/secrets.ts';
import { registerTransferCommands } from './actions/transfer.ts';
import { registerWebhookCommands } from './actions/webhooks.ts';
import { registerCommands } from './commands.ts';
import { Documents } from './documents.ts';
import { registerCodeLens } from './files/code-lens.ts';
import { registerDiagnostics } from './files/diagnostics.ts';
import type { Output } from './output.ts';
import { followEngine } from './pace.ts';
import type { Shell } from './shell.ts';
import { registerStatusBar } from './status-bar.ts';
import { registerAutomations } from './trees/automations.ts';
import { registerInbox } from './trees/inbox.ts';
import { registerLibrary } from './trees/library.ts';

/** Keeps the keys that `when` clauses in package.json read. */
function keepContextKeys(shell: Shell): void {
  const known = new Map<string, boolean>();
  followEngine(shell, () => {
    const { status, rows } = shell.live;
    const keys = {
      connected: status !== undefined,
      hasAutomations: rows.size > 0,
      busy: status !== undefined && status.running + status.waiting > 0,
    };
    for (const [key, value] of Object.entries(keys)) {
      if (known.get(key) !== value)
        void vscode.commands.executeCommand('setContext', `unprompted.${key}`, value);
      known.set(key, value);
    }
  });
}

/** Everything that is made of the editor's own controls. */
export function registerNativeViews(shell: Shell, output: Output): void {
  const documents = new Documents();
  shell.context.subscriptions.push(documents);
  registerAutomations(shell);
  registerInbox(shell);
  registerLibrary(shell);
  registerStatusBar(shell);
  keepContextKeys(shell);
  registerDiagnostics(shell);
  registerCodeLens(shell);
  registerAutomationCommands(shell);
  registerLibraryCommands(shell);
  registerOpenCommands(shell);
  registerSecretCommands(shell);
  registerWebhookCommands(shell);
  registerPreview(shell, documents);
  registerTransferCommands(shell, documents);
  registerApproval(shell, documents);
  registerCommands(shell, { showOutput: () => output.show() });
}
