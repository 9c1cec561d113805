import type { HistoryScope } from '../../schema/webview/results.ts';
import { registerCommands } from '../commands.ts';
import { keyFrom } from '../pick.ts';
import type { Shell } from '../shell.ts';
import { historyPanels } from './history-panels.ts';
import { runPanels } from './run-panels.ts';

function scopeFrom(argument: unknown): HistoryScope {
  const { automation, workflow, agent } = (argument ?? {}) as HistoryScope;
  if (typeof workflow === 'string') return { workflow };
  if (typeof agent === 'string') return { agent };
  return { automation: keyFrom(automation ?? argument) };
}

export function registerResults(shell: Shell): void {
  const openRun = runPanels(shell);
  const showHistory = historyPanels(shell, openRun);
  registerCommands(shell, {
    showHistory: (argument) => showHistory(scopeFrom(argument)),
    openRun: (runId) => (typeof runId === 'string' ? openRun(runId) : showHistory({})),
  });
}
