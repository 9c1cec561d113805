import type { ContentPart, ModelAnswer, ModelInfo, ModelMessage, ToolCall } from '../../schema/model.ts';
import { shorten } from '../../schema/words.ts';
import type { ActionContext, Outcome } from '../actions/action.ts';
import { RunError } from '../run-error.ts';
import { describeForm, readAnswer } from './answer.ts';
import { callModel, estimateTokens, type Prompt } from './call.ts';
import { Chatting } from './chatting.ts';
import { chooseModel, type ModelNeeds } from './choose.ts';
import { checkTokens, isAttended, takeTurn, watchMemory } from './limits.ts';
import { clipMarked } from './outside.ts';
import { openingOf, paragraphs, type Brief, type Opening } from './prompt.ts';
import { tailOf } from './thread.ts';

const LONGEST_LOGGED = 200_000;

/** The mask knows a secret of the editor's only once it has been read. */
export async function learnSecrets({ services: { secrets } }: ActionContext): Promise<void> {
  await Promise.all(secrets.list().map(({ name }) => secrets.read(name)));
}

export function logMessage(context: ActionContext, role: 'system' | 'user', content: ContentPart[]): void {
  const text = paragraphs(
    ...content.map((part) => (part.type === 'text' ? part.text : `(${part.mediaType})`)),
  );
  context.log({ type: 'message', role, text: clipMarked(text, LONGEST_LOGGED) });
}

/** One action's messages with one model: masked on the way in, logged, and held to the run's limits. */
export class Conversation {
  private readonly messages: ModelMessage[];
  private askedAgain = false;

  private constructor(
    readonly model: ModelInfo,
    private readonly opening: Opening,
    private readonly context: ActionContext,
  ) {
    this.messages = tailOf(context);
    logMessage(context, 'system', [{ type: 'text', text: opening.system }]);
    this.say(opening.content);
  }

  static async open(brief: Brief, needs: ModelNeeds, context: ActionContext): Promise<Conversation> {
    const opening = await openingOf(brief, context);
    const images = opening.content.some(({ type }) => type === 'image') || needs.images;
    const model = await chooseModel(brief.model, { ...needs, images }, context);
    await takeTurn(context, model.id);
    await learnSecrets(context);
    return new Conversation(model, opening, context);
  }

  say(content: ContentPart[]): void {
    logMessage(this.context, 'user', content);
    const masked = content.map((part) =>
      part.type === 'text' ? { ...part, text: this.mask(part.text) } : part,
    );
    this.messages.push({ role: 'user', content: masked });
  }

  addResult({ id, name }: ToolCall, text: string): void {
    this.messages.push({ role: 'tool', callId: id, name, text: this.mask(text) });
  }

  async next(tools: Prompt['tools'] = []): Promise<ModelAnswer> {
    const { context, model } = this;
    const prompt = { system: this.mask(this.opening.system), messages: this.messages, tools };
    let tokens = estimateTokens(prompt);
    checkTokens(context, tokens);
    await this.yieldToChat();
    const onPiece = (text: string | undefined, more: number): void => {
      if (text) context.log({ type: 'delta', text });
      checkTokens(context, (tokens += more));
    };
    const started = context.services.clock.now();
    const answer = await callModel(model, prompt, { ...context, onPiece }).catch(async (error: unknown) => {
      await watchMemory(context, error);
      throw error;
    });
    const { text, calls } = answer;
    const ms = context.services.clock.now() - started;
    context.run.usage.tokens += answer.tokens;
    context.log({ type: 'message', role: 'assistant', text, model: model.id, tokens: answer.tokens, ms });
    this.messages.push({ role: 'assistant', text: text || (calls.length > 0 ? '' : '(Nothing)'), calls });
    await watchMemory(context);
    return answer;
  }

  /** Undefined if the answer lacks the fields of `returns`, and the model has been asked once more. */
  conclude(text: string): Outcome | undefined {
    const { form } = this.opening;
    const read = readAnswer(text, form);
    if (!('fault' in read)) return read;
    if (this.askedAgain) throw invalidAnswer(this.model.id, read.fault, text);
    this.askedAgain = true;
    this.say([
      { type: 'text', text: paragraphs(`That answer can't be used: ${read.fault}.`, describeForm(form)) },
    ]);
    return undefined;
  }

  private mask(text: string): string {
    return this.context.services.secrets.mask.text(text);
  }

  private async yieldToChat(): Promise<void> {
    const { services, run, signal } = this.context;
    if (!this.model.local || isAttended(this.context)) return;
    const find = (): true | undefined => (services.shared(Chatting).now ? undefined : true);
    const detail = `You are chatting, and ${this.model.id} runs on this computer`;
    await run.waitFor({ reason: 'chatting', detail, find }, signal);
  }
}

export function invalidAnswer(model: string, fault: string, text: string): RunError {
  const message = `The answer of ${model} does not fit "returns": ${fault}. It said: ${shorten(text, 200)}`;
  return new RunError('invalid_answer', message, { output: text });
}
