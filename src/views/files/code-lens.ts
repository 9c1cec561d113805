import * as vscode from 'vscode';
import type { AutomationRow } from '../../schema/rpc/automations.ts';
import { followEngine, onNewDay } from '../pace.ts';
import type { Shell } from '../shell.ts';
import { plainLabel } from '../text.ts';
import { awaitsApproval, stateOf } from '../wording.ts';
import { definitionIn } from './places.ts';

const command = (title: string, name: string, argument: unknown): vscode.Command => ({
  title,
  command: `unprompted.${name}`,
  arguments: [argument],
});

function commandsFor(row: AutomationRow, run: string): vscode.Command[] {
  const { key, state, running, waiting } = row;
  return [
    awaitsApproval(row) && command('$(shield) Review and Approve', 'review', key),
    state !== 'needs_approval' && command(run, 'runNow', key),
    running + waiting > 0 && command('$(debug-stop) Stop', 'stop', key),
    command(plainLabel(stateOf(row).join(' · ') || 'On'), 'showHistory', { automation: key }),
    command('Open Form', 'edit', key),
  ].filter((each) => each !== false);
}

export function registerCodeLens(shell: Shell): void {
  const { context, live } = shell;
  const changes = new vscode.EventEmitter<void>();

  function commandsIn(document: vscode.TextDocument): vscode.Command[] {
    const definition = definitionIn(document);
    const run = `$(play) Run Now${document.isDirty ? ' (as last saved)' : ''}`;
    if (definition?.kind === 'workflow') return [command(run, 'runWorkflow', definition.key)];
    const row = definition?.kind === 'automation' ? live.rows.get(definition.key) : undefined;
    return row ? commandsFor(row, run) : [];
  }

  // Firing has the editor ask every provider again, so it is done only when a lens on show would differ.
  let shown = '[]';
  const pace = followEngine(shell, () => {
    const before = shown;
    shown = JSON.stringify(vscode.window.visibleTextEditors.flatMap(({ document }) => commandsIn(document)));
    if (shown !== before) changes.fire();
  });
  context.subscriptions.push(
    changes,
    vscode.workspace.onDidSaveTextDocument(pace.request),
    onNewDay(pace.request),
    vscode.languages.registerCodeLensProvider(
      { scheme: 'file', pattern: '**/{automations,workflows}/*.{yaml,yml}' },
      {
        onDidChangeCodeLenses: changes.event,
        provideCodeLenses(document) {
          pace.request();
          return commandsIn(document).map((each) => new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), each));
        },
      },
    ),
  );
}
