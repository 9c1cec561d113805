import * as vscode from 'vscode';
import type { ModelInfo } from '../schema/model.ts';

/** The editor reports capabilities, though its published types leave them out. */
interface ChatModel extends vscode.LanguageModelChat {
  capabilities?: { supportsToolCalling?: boolean; supportsImageToText?: boolean };
}

export interface EditorModel {
  info: ModelInfo;
  chat: vscode.LanguageModelChat;
}

export async function listEditorModels(): Promise<EditorModel[]> {
  const models: ChatModel[] = await vscode.lm.selectChatModels();
  return models.map((chat) => {
    const { id, name, vendor, family, capabilities } = chat;
    // Two vendors can offer one id.
    const isFirst = models.find((other) => other.id === id) === chat;
    const names = [...(isFirst ? [id] : []), `${vendor}/${id}`, family, `${vendor}/${family}`];
    const [first, ...aliases] = [...new Set(names)].map((known) => `editor/${known}`);
    const info = {
      id: first!,
      label: name,
      tools: capabilities?.supportsToolCalling,
      images: capabilities?.supportsImageToText,
      aliases,
    };
    return { info, chat };
  });
}

/** `name` starts with `editor/`. An id wins over another model's alias. */
export function findModel(models: EditorModel[], name: string): EditorModel | undefined {
  return (
    models.find(({ info }) => info.id === name) ?? models.find(({ info }) => info.aliases?.includes(name))
  );
}
