import * as vscode from 'vscode';
import { ASSISTANT_TOOLS } from '../../link/assistant/tools.ts';
import { unlinking } from '../../link/assistant/unlinked.ts';
import { messageOf, UserError } from '../../schema/errors.ts';
import { TOOL_PREFIX } from './tools.ts';

/** Changing an automation takes three rounds; the rest leave room to mend mistakes. */
const MOST_ROUNDS = 10;

type Part = vscode.LanguageModelTextPart | vscode.LanguageModelToolCallPart;

export interface Exchange {
  request: vscode.ChatRequest;
  stream: vscode.ChatResponseStream;
  token: vscode.CancellationToken;
  /** Wraps each call to the model. */
  whileChatting<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Takes the JSON that each tool of the `proposes` kind gave. */
  onProposed(result: unknown): void;
}

async function ask(
  messages: vscode.LanguageModelChatMessage[],
  { request, stream, token }: Exchange,
): Promise<Part[]> {
  const tools = ASSISTANT_TOOLS.map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema,
  }));
  const response = await request.model.sendRequest(messages, { tools }, token);
  const unlinked = unlinking();
  const calls: Part[] = [];
  let text = '';
  for await (const part of response.stream) {
    if (token.isCancellationRequested) break;
    if (part instanceof vscode.LanguageModelToolCallPart) calls.push(part);
    if (!(part instanceof vscode.LanguageModelTextPart)) continue;
    text += part.value;
    stream.markdown(unlinked(part.value));
  }
  if (text === '') return calls;
  stream.markdown('\n\n');
  return [new vscode.LanguageModelTextPart(text), ...calls];
}

/** Goes through the editor, which shows the call and asks for confirmation. A failure is the model's to read. */
async function perform(
  { name, input }: vscode.LanguageModelToolCallPart,
  { request: { toolInvocationToken }, token, onProposed }: Exchange,
): Promise<unknown[]> {
  try {
    const tool = ASSISTANT_TOOLS.find((candidate) => candidate.name === name);
    if (!tool) throw new UserError(`There is no tool "${name}"`);
    const { content } = await vscode.lm.invokeTool(TOOL_PREFIX + name, { input, toolInvocationToken }, token);
    const [first] = content;
    if (tool.effect === 'proposes' && first instanceof vscode.LanguageModelTextPart)
      onProposed(JSON.parse(first.value));
    return content;
  } catch (error) {
    return [new vscode.LanguageModelTextPart(`Error: ${messageOf(error)}`)];
  }
}

/** Lets the model call our tools, and no others, until it has answered. */
export async function converse(
  opening: vscode.LanguageModelChatMessage[],
  exchange: Exchange,
): Promise<void> {
  const messages = [...opening];
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const parts = await exchange.whileChatting(() => ask(messages, exchange));
    const results: vscode.LanguageModelToolResultPart[] = [];
    for (const part of parts) {
      if (part instanceof vscode.LanguageModelToolCallPart && !exchange.token.isCancellationRequested)
        results.push(new vscode.LanguageModelToolResultPart(part.callId, await perform(part, exchange)));
    }
    if (results.length === 0 || exchange.token.isCancellationRequested) return;
    messages.push(
      vscode.LanguageModelChatMessage.Assistant(parts),
      vscode.LanguageModelChatMessage.User(results),
    );
  }
  throw new UserError(`The model had not finished after ${MOST_ROUNDS} rounds. Ask for one thing at a time.`);
}
