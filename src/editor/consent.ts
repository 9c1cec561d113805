import * as vscode from 'vscode';
import { describeModel } from './model-list.ts';

const JUSTIFICATION = 'Your automations use this model when they run, also while you are away.';

const asked = new Set<string>();

async function greet(model: vscode.LanguageModelChat): Promise<void> {
  const cancellation = new vscode.CancellationTokenSource();
  try {
    const messages = [vscode.LanguageModelChatMessage.User('Answer with the word OK.')];
    await model.sendRequest(messages, { justification: JUSTIFICATION }, cancellation.token);
  } catch {
    asked.delete(model.id);
  } finally {
    cancellation.cancel();
    cancellation.dispose();
  }
}

/**
 * The editor asks for consent at a model's first request, so one is sent while the user is there to answer.
 * Only `editor/…` ids and `auto` count. A refusal is no error here: a run reports it.
 */
export async function askForConsent(
  modelIds: readonly string[],
  access?: vscode.LanguageModelAccessInformation,
): Promise<void> {
  if (!modelIds.some((id) => id === 'auto' || id.startsWith('editor/'))) return;
  const models = await vscode.lm.selectChatModels();
  for (const id of modelIds) {
    const model = id === 'auto' ? models[0] : models.find((listed) => isNamed(listed, id));
    if (!model || asked.has(model.id) || access?.canSendRequest(model)) continue;
    asked.add(model.id);
    await greet(model);
  }
}

function isNamed(model: vscode.LanguageModelChat, name: string): boolean {
  const { id, aliases = [] } = describeModel(model);
  return id === name || aliases.includes(name);
}
