import * as vscode from 'vscode';
import type { AssistantTool } from '../../link/assistant/define.ts';
import { ASSISTANT_TOOLS } from '../../link/assistant/tools.ts';
import type { EngineApi } from '../../schema/rpc/engine.ts';
import type { Wording } from './wording.ts';

/** All extensions' tools share one namespace. */
export const TOOL_PREFIX = 'unprompted_';

function editorTool(
  tool: AssistantTool,
  api: EngineApi,
  { plainMarkdown }: Wording,
): vscode.LanguageModelTool<{ id?: unknown }> {
  return {
    async prepareInvocation({ input }) {
      if (tool.effect !== 'acts') return { invocationMessage: tool.title };
      const { name, sentence } = await api.show(String(input.id));
      const subject = `**${plainMarkdown(name, 80)}**`;
      return {
        invocationMessage: new vscode.MarkdownString(`${tool.title}: ${subject}`),
        confirmationMessages: {
          title: `${tool.title}?`,
          message: new vscode.MarkdownString(`${subject}\n\n${plainMarkdown(sentence)}`),
        },
      };
    },
    async invoke({ input }) {
      const text = JSON.stringify(await tool.call(api, input));
      return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
    },
  };
}

export function registerTools(api: EngineApi, wording: Wording): vscode.Disposable[] {
  return ASSISTANT_TOOLS.map((tool) =>
    vscode.lm.registerTool(TOOL_PREFIX + tool.name, editorTool(tool, api, wording)),
  );
}
