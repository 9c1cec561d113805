import * as vscode from 'vscode';
import type { EngineApi } from '../../schema/rpc/engine.ts';
import { Participant } from './participant.ts';
import { registerTools } from './tools.ts';
import type { Wording } from './wording.ts';

export function registerChat(context: vscode.ExtensionContext, api: EngineApi, wording: Wording): void {
  const participant = vscode.chat.createChatParticipant(
    'unprompted.chat',
    new Participant(api, wording).handle,
  );
  participant.iconPath = vscode.Uri.joinPath(context.extensionUri, 'media', 'icon.png');
  context.subscriptions.push(participant, ...registerTools(api, wording));
}
