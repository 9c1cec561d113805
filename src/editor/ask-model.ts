import * as vscode from 'vscode';
import type { Json } from '../schema/json.ts';
import type { ContentPart, ModelAnswer, ModelRequest } from '../schema/model.ts';
import { JUSTIFICATION } from './consent.ts';
import { findModel, listEditorModels } from './model-list.ts';

function partOf(part: ContentPart): vscode.LanguageModelTextPart | vscode.LanguageModelDataPart {
  return part.type === 'text'
    ? new vscode.LanguageModelTextPart(part.text)
    : vscode.LanguageModelDataPart.image(Buffer.from(part.base64, 'base64'), part.mediaType);
}

function messagesOf({ system, messages }: ModelRequest): vscode.LanguageModelChatMessage[] {
  const Message = vscode.LanguageModelChatMessage;
  // The editor has no system role.
  const converted = system ? [Message.User(system)] : [];
  for (const [index, message] of messages.entries()) {
    if (message.role === 'user') {
      converted.push(Message.User(message.content.map(partOf)));
    } else if (message.role === 'assistant') {
      const said = message.text ? [new vscode.LanguageModelTextPart(message.text)] : [];
      const calls = message.calls.map(
        ({ id, name, input }) => new vscode.LanguageModelToolCallPart(id, name, input as object),
      );
      converted.push(Message.Assistant([...said, ...calls]));
    } else {
      const text = new vscode.LanguageModelTextPart(message.text);
      const result = new vscode.LanguageModelToolResultPart(message.callId, [text]);
      // Providers want the results of one turn's calls in one message.
      if (messages[index - 1]?.role === 'tool') converted.at(-1)!.content.push(result);
      else converted.push(Message.User([result]));
    }
  }
  return converted;
}

/** Errors carry the editor's codes: `NoPermissions`, `Blocked` and `NotFound`. It reports no token counts. */
export async function askModel(
  request: ModelRequest,
  onText: (text: string) => void,
  token: vscode.CancellationToken,
): Promise<ModelAnswer> {
  const model = findModel(await listEditorModels(), `editor/${request.model}`);
  if (!model) throw vscode.LanguageModelError.NotFound(`The editor has no model ${request.model}`);
  if (token.isCancellationRequested) throw new vscode.CancellationError();
  const tools = request.tools.length > 0 ? request.tools : undefined;
  const response = await model.chat.sendRequest(
    messagesOf(request),
    { justification: JUSTIFICATION, tools },
    token,
  );
  const answer: ModelAnswer = { text: '', calls: [], tokens: 0 };
  for await (const part of response.stream) {
    // Once an answer has begun, the editor no longer passes a cancellation on to the provider.
    if (token.isCancellationRequested) break;
    if (part instanceof vscode.LanguageModelTextPart) {
      answer.text += part.value;
      onText(part.value);
    } else if (part instanceof vscode.LanguageModelToolCallPart) {
      answer.calls.push({ id: part.callId, name: part.name, input: part.input as Json });
    }
  }
  return answer;
}
