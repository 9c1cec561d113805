import * as vscode from 'vscode';
import { findModel, listEditorModels } from './model-list.ts';

export const JUSTIFICATION = 'Your automations use this model when they run, also while you are away.';

const asked = new Set<string>();

async function isAllowed(model: vscode.LanguageModelChat): Promise<boolean> {
  const cancellation = new vscode.CancellationTokenSource();
  try {
    const messages = [vscode.LanguageModelChatMessage.User('Answer with the word OK.')];
    await model.sendRequest(messages, { justification: JUSTIFICATION }, cancellation.token);
    return true;
  } catch {
    return false;
  } finally {
    cancellation.cancel();
    cancellation.dispose();
  }
}

/**
 * The editor asks for consent at a model's first request, so one is sent while the user is there to answer.
 * It can count against a quota, and the editor can't say whether consent was given, so `memory` keeps that.
 * Only `editor/…` ids and `auto` count. Never rejects: a run reports what is wrong.
 */
export async function askForConsent(modelIds: readonly string[], memory?: vscode.Memento): Promise<void> {
  if (!modelIds.some((id) => id === 'auto' || id.startsWith('editor/'))) return;
  const models = await listEditorModels().catch(() => []);
  for (const id of modelIds) {
    const model = id === 'auto' ? models[0] : findModel(models, id);
    if (!model) continue;
    const key = `consent:${model.chat.vendor}/${model.chat.id}`;
    if (asked.has(key) || memory?.get(key)) continue;
    asked.add(key);
    if (await isAllowed(model.chat)) await memory?.update(key, true);
    else asked.delete(key);
  }
}
