/** Calls a model on a server. Heavy, so load this with `import()`. */
import type { LanguageModelV3, LanguageModelV3Message, LanguageModelV3StreamPart } from '@ai-sdk/provider';
import type { Json } from '../../schema/json.ts';
import type { ModelAnswer, ModelMessage, ModelRequest } from '../../schema/model.ts';
import { parseJson } from '../../schema/parse-json.ts';
import { HttpClient } from '../net/client.ts';
import { RunError } from '../run-error.ts';
import type { Services } from '../services.ts';
import { cutAtLength, cutOff, serverFault } from './faults.ts';
import { callOllama } from './ollama.ts';
import type { Provider } from './providers.ts';

export interface WireCall {
  provider: Provider;
  key: string | undefined;
  signal: AbortSignal;
  /** For each piece that arrives: `text` is the answer's, `hidden` is reasoning or a tool call's input. */
  onPiece(piece: { text?: string; hidden?: string }): void;
}

async function clientFor(
  { provider, key }: WireCall,
  model: string,
  services: Services,
): Promise<LanguageModelV3> {
  const { fetch } = services.shared(HttpClient);
  if (provider.api === 'anthropic') {
    const { createAnthropic } = await import('@ai-sdk/anthropic');
    // Given no key at all, the library would take one from the environment.
    return createAnthropic({ baseURL: provider.url, apiKey: key ?? 'none', fetch })(model);
  }
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  const baseURL = provider.url;
  return createOpenAICompatible({ name: 'server', baseURL, apiKey: key, fetch, includeUsage: true })(model);
}

function toWire(message: ModelMessage): LanguageModelV3Message {
  if (message.role === 'user') {
    const content = message.content.map((part) =>
      part.type === 'text' ? part : { type: 'file' as const, mediaType: part.mediaType, data: part.base64 },
    );
    return { role: 'user', content };
  }
  if (message.role === 'tool') {
    const output = { type: 'text' as const, value: message.text };
    return {
      role: 'tool',
      content: [{ type: 'tool-result', toolCallId: message.callId, toolName: message.name, output }],
    };
  }
  const calls = message.calls.map(({ id, name, input }) => ({
    type: 'tool-call' as const,
    toolCallId: id,
    toolName: name,
    input: typeof input === 'object' ? input : {},
  }));
  return {
    role: 'assistant',
    content: message.text ? [{ type: 'text', text: message.text }, ...calls] : calls,
  };
}

/** Broken JSON stays text, so that the model can be told what was wrong. */
const inputOf = (text: string): Json => parseJson(text || '{}') ?? text;

async function readAnswer(
  parts: AsyncIterable<LanguageModelV3StreamPart>,
  call: WireCall,
  id: string,
): Promise<ModelAnswer> {
  const answer: ModelAnswer = { text: '', calls: [], tokens: 0 };
  let finish: string | undefined;
  for await (const part of parts) {
    if (part.type === 'error') throw part.error;
    if (part.type === 'text-delta') {
      answer.text += part.delta;
      call.onPiece({ text: part.delta });
    } else if (part.type === 'tool-call') {
      answer.calls.push({ id: part.toolCallId, name: part.toolName, input: inputOf(part.input) });
    } else if (part.type === 'finish') {
      finish = part.finishReason.raw && part.finishReason.unified;
      answer.tokens = (part.usage.inputTokens.total ?? 0) + (part.usage.outputTokens.total ?? 0);
    } else if ('delta' in part) call.onPiece({ hidden: part.delta });
  }
  if (finish === undefined || finish === 'error') throw cutOff(id);
  if (finish === 'length') throw cutAtLength(id);
  if (finish === 'content-filter') throw new RunError('model_refused', `${id} declined to answer`);
  return answer;
}

export async function callServer(
  request: ModelRequest,
  call: WireCall,
  services: Services,
): Promise<ModelAnswer> {
  const id = `${call.provider.name}/${request.model}`;
  const tools = request.tools.map((tool) => ({ type: 'function' as const, ...tool }));
  try {
    if (call.provider.api === 'ollama') return await callOllama(request, call, id, services);
    const client = await clientFor(call, request.model, services);
    const { stream } = await client.doStream({
      prompt: [{ role: 'system', content: request.system }, ...request.messages.map(toWire)],
      tools: tools.length > 0 ? tools : undefined,
      abortSignal: call.signal,
    });
    return await readAnswer(stream, call, id);
  } catch (error) {
    call.signal.throwIfAborted();
    throw serverFault(error, id, call.provider);
  }
}
