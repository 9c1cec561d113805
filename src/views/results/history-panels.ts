import * as vscode from 'vscode';
import { splitKey } from '../../schema/identity.ts';
import type { HistoryHost, HistoryInput, HistoryScope, ResultsPage } from '../../schema/webview/results.ts';
import type { Shell } from '../shell.ts';
import { Panels } from '../webview/panels.ts';
import { sendChanges } from './changes.ts';
import { searchHistory } from './search.ts';

/** Gives what opens a history. */
export function historyPanels(
  { context, api, live }: Shell,
  openRun: (runId: string) => Promise<void>,
): (scope: HistoryScope) => Promise<void> {
  const nameOfAutomation = (key: string): string =>
    live.rows.get(key)?.name ?? splitKey(key).id.replace(/^drafts\/|^workflows\//, '');

  async function nameOf({ automation, workflow, agent }: HistoryScope): Promise<string | undefined> {
    const key = workflow ?? agent;
    if (key === undefined) return automation && nameOfAutomation(automation);
    const kind = workflow ? 'workflow' : 'agent';
    return (
      (await api.library()).find((row) => row.kind === kind && row.key === key)?.name ?? splitKey(key).id
    );
  }

  const panels = new Panels<HistoryInput, HistoryHost, ResultsPage>(context, {
    type: 'unprompted.history',
    bundle: 'history',
    icon: 'history',
    identity: ({ scope }) => JSON.stringify(scope),
    attach(panel) {
      const { automation, workflow } = panel.input.scope;
      sendChanges(live, panel, automation);
      return {
        history: async (query) =>
          (await searchHistory(api, live.rows.values(), { ...query, ...panel.input.scope })).map((run) =>
            Object.assign(run, { name: nameOfAutomation(run.key) }),
          ),
        openRun,
        async runNow() {
          if (automation) await api.runNow(automation);
          else await vscode.commands.executeCommand('unprompted.runWorkflow', workflow);
        },
      };
    },
  });

  return async (scope) => {
    const name = await nameOf(scope);
    panels.open({ scope, name }, name ? `History: ${name}` : 'History');
  };
}
