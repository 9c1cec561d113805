/**
 * Calls Ollama by its own protocol. Through its OpenAI-compatible one a request can neither size the
 * context nor forbid shortening, and a long prompt silently loses all but a few thousand tokens.
 */
import { randomUUID } from 'node:crypto';
import { messageOf } from '../../schema/errors.ts';
import { isObject, type Json, type JsonObject } from '../../schema/json.ts';
import type { ModelAnswer, ModelMessage, ModelRequest } from '../../schema/model.ts';
import { parseJson } from '../../schema/parse-json.ts';
import { HttpClient } from '../net/client.ts';
import { RunError } from '../run-error.ts';
import type { Services } from '../services.ts';
import { cutAtLength, cutOff } from './faults.ts';
import type { WireCall } from './wire.ts';

const ROOM_FOR_ANSWER = 4096;
const TOKENS_AN_IMAGE = 2000;
/** Few enough for most scripts and for code. Doubled twice, the context has a token for every byte. */
const BYTES_A_TOKEN = 3;
const MOST_DOUBLINGS = 2;
const TOO_LONG = /(?:exceeds|longer than) the (?:\w+ )?context/i;

/** One line of the answer. */
interface Chunk {
  error?: string;
  message?: {
    content?: string;
    thinking?: string;
    tool_calls?: { id?: string; function: { name: string; arguments?: Json } }[];
  };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
}

/** The context was too small. `overflow` is what to fail with if no larger one helps. */
interface Overflow {
  overflow: RunError;
}

function promptTooLong(id: string): RunError {
  const advice = 'Give it less, or choose a model with a longer context';
  return new RunError('limit', `The prompt is longer than ${id} can read. ${advice}`);
}

function toWire(message: ModelMessage): JsonObject {
  if (message.role === 'tool')
    return { role: 'tool', content: message.text, tool_name: message.name, tool_call_id: message.callId };
  if (message.role === 'assistant') {
    const calls = message.calls.map(({ id, name, input }) => ({
      id,
      function: { name, arguments: isObject(input) ? input : {} },
    }));
    return { role: 'assistant', content: message.text, tool_calls: calls };
  }
  return {
    role: 'user',
    content: message.content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n\n'),
    images: message.content.flatMap((part) => (part.type === 'image' ? part.base64 : [])),
  };
}

/** A power of two, because each other size loads the model again. Ollama lowers it to the model's most. */
function contextFor(request: ModelRequest): number {
  let images = 0;
  const text = JSON.stringify(request, (key, value: unknown) => (key === 'base64' ? void images++ : value));
  const tokens = Buffer.byteLength(text) / BYTES_A_TOKEN + images * TOKENS_AN_IMAGE;
  return 2 ** Math.ceil(Math.log2(tokens + ROOM_FOR_ANSWER));
}

async function* chunksOf(response: Response): AsyncGenerator<Chunk> {
  let rest = '';
  for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    const lines = (rest + text).split('\n');
    rest = lines.pop()!;
    for (const line of lines) if (line) yield JSON.parse(line) as Chunk;
  }
  const last = parseJson(rest);
  if (isObject(last)) yield last as Chunk;
}

async function readAnswer(response: Response, call: WireCall, id: string): Promise<ModelAnswer | Overflow> {
  if (!response.ok) {
    const body = await response.text();
    const said = (parseJson(body) as Chunk | null | undefined)?.error;
    throw Object.assign(new Error(typeof said === 'string' ? said : body), { statusCode: response.status });
  }
  const answer: ModelAnswer = { text: '', calls: [], tokens: 0 };
  let last: Chunk | undefined;
  for await (last of chunksOf(response)) {
    if (last.error) throw new Error(last.error);
    const { content = '', thinking, tool_calls: calls = [] } = last.message ?? {};
    answer.text += content;
    call.onPiece(content ? { text: content } : { hidden: thinking });
    for (const { id: callId = randomUUID(), function: called } of calls)
      answer.calls.push({ id: callId, name: called.name, input: called.arguments ?? {} });
  }
  if (!last?.done) throw cutOff(id);
  if (last.done_reason === 'length') return { overflow: cutAtLength(id) };
  return { ...answer, tokens: (last.prompt_eval_count ?? 0) + (last.eval_count ?? 0) };
}

export async function callOllama(
  request: ModelRequest,
  call: WireCall,
  id: string,
  services: Services,
): Promise<ModelAnswer> {
  const { provider, key, signal } = call;
  const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) };
  const chat = {
    model: request.model,
    messages: [{ role: 'system', content: request.system }, ...request.messages.map(toWire)],
    tools: request.tools.map(({ name, description, inputSchema: parameters }) => ({
      type: 'function',
      function: { name, description, parameters },
    })),
    stream: true,
    truncate: false,
    shift: false,
  };
  const context = contextFor(request);
  const { fetch } = services.shared(HttpClient);
  for (let doublings = 0; ; doublings++) {
    const body = JSON.stringify({ ...chat, options: { num_ctx: context * 2 ** doublings } });
    const response = await fetch(`${provider.url}/api/chat`, { method: 'POST', headers, body, signal });
    const answer = await readAnswer(response, call, id).catch((error: unknown) => {
      if (!TOO_LONG.test(messageOf(error))) throw error;
      return { overflow: promptTooLong(id) };
    });
    if (!('overflow' in answer)) return answer;
    if (doublings === MOST_DOUBLINGS) throw answer.overflow;
  }
}
