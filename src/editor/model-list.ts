import type * as vscode from 'vscode';
import type { ModelInfo } from '../schema/model.ts';

/** The editor reports capabilities, though its published types leave them out. */
interface ListedModel extends vscode.LanguageModelChat {
  capabilities?: { supportsToolCalling?: boolean; supportsImageToText?: boolean };
}

export function describeModel({ id, name, vendor, family, capabilities }: ListedModel): ModelInfo {
  return {
    id: `editor/${id}`,
    label: name,
    tools: capabilities?.supportsToolCalling,
    images: capabilities?.supportsImageToText,
    aliases: [`editor/${family}`, `editor/${vendor}/${family}`],
  };
}
