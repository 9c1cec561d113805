import * as vscode from 'vscode';
import { followEngine, onNewDay } from './pace.ts';
import type { Shell } from './shell.ts';
import { statusText } from './status-text.ts';

export function registerStatusBar(shell: Shell): void {
  const { context, live } = shell;
  const item = vscode.window.createStatusBarItem('unprompted.status', vscode.StatusBarAlignment.Left);
  item.name = 'Unprompted';
  item.command = 'unprompted.automations.focus';
  const pace = followEngine(shell, () => {
    const { rows, status } = live;
    if (rows.size + (status?.problems.length ?? 0) === 0) return item.hide();
    const { text, lines } = status
      ? statusText([...rows.values()], status)
      : { text: '$(debug-disconnect) Unprompted', lines: ['Waiting for the engine'] };
    item.text = text;
    item.tooltip = lines.join('\n');
    item.accessibilityInformation = { label: lines.join('. ') };
    item.show();
  });
  context.subscriptions.push(item, onNewDay(pace.request));
}
