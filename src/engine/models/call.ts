import type { ModelAnswer, ModelInfo, ModelMessage, ModelRequest } from '../../schema/model.ts';
import { formatDuration, MINUTE } from '../../schema/units.ts';
import { withOwnSignal } from '../own-signal.ts';
import { RunError } from '../run-error.ts';
import type { Services } from '../services.ts';
import type { Window } from '../windows.ts';
import { KnownModels, modelNamed } from './availability.ts';
import type { Waiter } from './choose.ts';
import { editorFault } from './faults.ts';
import { EDITOR, providerNamed, splitModel } from './providers.ts';
import type { WireCall } from './wire.ts';

/** Long enough for a local model to load, and half of the time that an `ask` has. */
const LONGEST_SILENCE = 5 * MINUTE;
const CHARACTERS_A_TOKEN = 4;
const TOKENS_AN_IMAGE = 1000;
const LEADING_THOUGHTS = /^\s*<think>[\s\S]*?<\/think>/;

export type Prompt = Omit<ModelRequest, 'model'>;

export interface CallOptions {
  services: Services;
  run: Waiter;
  signal: AbortSignal;
  /** Gets each piece with its rough count of tokens, and may end the call by throwing. */
  onPiece?(text: string | undefined, tokens: number): void;
}

export const tokensOf = (text: string): number => text.length / CHARACTERS_A_TOKEN;

function tokensIn(message: ModelMessage): number {
  if (message.role === 'tool') return tokensOf(message.text);
  if (message.role === 'assistant') return tokensOf(message.text + JSON.stringify(message.calls));
  return message.content.reduce(
    (sum, part) => sum + (part.type === 'text' ? tokensOf(part.text) : TOKENS_AN_IMAGE),
    0,
  );
}

/** For a limit that must hold before the call, and for providers that report no usage. */
export function estimateTokens({ system, messages }: Pick<Prompt, 'system' | 'messages'>): number {
  return Math.ceil(messages.reduce((sum, message) => sum + tokensIn(message), tokensOf(system)));
}

type Send = (request: ModelRequest, call: Pick<WireCall, 'signal' | 'onPiece'>) => Promise<ModelAnswer>;

async function throughEditor(id: string, { services, run, signal }: CallOptions): Promise<Send> {
  const find = async (): Promise<Window | undefined> =>
    (await services.shared(KnownModels).inWindows()).find(({ models }) => modelNamed(models, id))?.window;
  const window = await run.waitFor({ ...services.windows.need(`for the model ${id}`), find }, signal);
  return (request, call) =>
    services.windows
      .call(
        window,
        (callId) => window.api.askModel(callId, request),
        call.signal,
        (text) => call.onPiece({ text }),
      )
      .catch((error: unknown) => {
        call.signal.throwIfAborted();
        throw editorFault(error, id);
      });
}

async function throughServer(name: string, { services, run, signal }: CallOptions): Promise<Send> {
  const provider = providerNamed(name, services);
  if (!provider) throw new RunError('no_model', `The provider ${name} is no longer in config.yaml`);
  const key = provider.key && (await services.secrets.require(provider.key, run, signal)).trim();
  const { callServer } = await import('./wire.ts');
  return (request, call) => callServer(request, { ...call, provider, key }, services);
}

/** One request and its whole answer. Fails with a `RunError`, or the signal's reason. */
export async function callModel(
  { id }: ModelInfo,
  prompt: Prompt,
  options: CallOptions,
): Promise<ModelAnswer> {
  const { provider, model } = splitModel(id);
  const send = await (provider === EDITOR ? throughEditor(id, options) : throughServer(provider, options));
  return withOwnSignal(options.signal, (controller) =>
    watchCall(id, send, { ...prompt, model }, controller, options),
  );
}

/** Ends the call through `controller` once the model falls silent, or `onPiece` throws. */
async function watchCall(
  id: string,
  send: Send,
  request: ModelRequest,
  controller: AbortController,
  options: CallOptions,
): Promise<ModelAnswer> {
  const { services } = options;
  const giveUp = (): void =>
    controller.abort(
      new RunError('timeout', `${id} sent nothing for ${formatDuration(LONGEST_SILENCE)}`, { passing: true }),
    );
  let cancelSilence = services.clock.after(LONGEST_SILENCE, giveUp);
  const onPiece: WireCall['onPiece'] = ({ text, hidden }) => {
    cancelSilence();
    cancelSilence = services.clock.after(LONGEST_SILENCE, giveUp);
    try {
      options.onPiece?.(text, tokensOf(text ?? hidden ?? ''));
    } catch (error) {
      controller.abort(error);
    }
  };
  try {
    const { text, calls, tokens } = await send(request, { signal: controller.signal, onPiece });
    controller.signal.throwIfAborted();
    const messages: ModelMessage[] = [...request.messages, { role: 'assistant', text, calls }];
    return {
      text: text.replace(LEADING_THOUGHTS, '').trim(),
      calls,
      tokens: tokens || estimateTokens({ ...request, messages }),
    };
  } finally {
    cancelSilence();
  }
}
