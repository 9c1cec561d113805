import * as vscode from 'vscode';
import type { EventChoice } from '../../schema/rpc/runs.ts';
import { registerCommands } from '../commands.ts';
import type { Documents } from '../documents.ts';
import type { Shell } from '../shell.ts';
import { oneLine, plainLabel } from '../text.ts';
import { gistOf, outcomeOf, timeOf } from '../wording.ts';
import { onAutomation } from './automations.ts';
import { previewReport } from './reports.ts';

const PAST_EVENTS = 20;

async function pickEvent({ api }: Shell, key: string): Promise<EventChoice | undefined> {
  const past = (await api.history({ automation: key, limit: PAST_EVENTS })).map((run) => ({
    label: `${outcomeOf(run)} ${timeOf(run)}`,
    description: plainLabel(gistOf(run)),
    event: { runId: run.id },
  }));
  if (past.length === 0) return {};
  const items = [{ label: 'A sample event', event: {} }, ...past];
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Preview with which event?' }))?.event;
}

export function registerPreview(shell: Shell, documents: Documents): void {
  const { api } = shell;
  registerCommands(shell, {
    preview: onAutomation(shell, { placeHolder: 'Preview which automation?' }, async (key) => {
      const event = await pickEvent(shell, key);
      if (!event) return;
      const [{ name }, preview] = await Promise.all([api.show(key), api.preview({ ref: key }, event)]);
      await documents.show(`Preview of ${oneLine(name, 60)}`, previewReport(preview));
    }),
  });
}
