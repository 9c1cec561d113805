/** The one tool-calling loop. A tool's failure is a result that the model reads; a model's failure ends the run. */
import { messageOf } from '../../schema/errors.ts';
import type { ContentPart, ToolCall } from '../../schema/model.ts';
import type { Outcome } from '../actions/action.ts';
import type { Conversation } from '../models/conversation.ts';
import { stepLimit } from '../models/limits.ts';
import { asData, clipMarked } from '../models/outside.ts';
import { RunError } from '../run-error.ts';
import { Refusal } from '../tools/refusal.ts';
import { LONGEST_RESULT, type Tool, type ToolContext, type ToolResult } from '../tools/tool.ts';
import { Toolbox } from '../tools/toolbox.ts';
import { tellOfRefusal } from './refusals.ts';

const MOST_CALLS_A_STEP = 200;

type Executed = { outcome: 'done' | 'failed' | 'refused'; result: ToolResult };

function prepare({ name, input }: ToolCall, tool: Tool | undefined, { permissions }: ToolContext): Tool {
  if (!tool) throw new Refusal(`There is no tool ${name}`);
  if (typeof input === 'string') throw new Error('The input is not valid JSON');
  // A command is judged by its words, so that the notice can offer that command alone.
  if (tool.name !== 'run') permissions.checkTool(tool.name);
  return tool;
}

async function execute(call: ToolCall, tool: Tool | undefined, context: ToolContext): Promise<Executed> {
  try {
    return { outcome: 'done', result: await prepare(call, tool, context).call(call.input, context) };
  } catch (error) {
    context.signal.throwIfAborted();
    if (error instanceof RunError) throw error;
    if (!(error instanceof Refusal)) return { outcome: 'failed', result: `Failed: ${messageOf(error)}` };
    await tellOfRefusal(error, context);
    return { outcome: 'refused', result: `Refused: ${error.message}` };
  }
}

/** Answers the call, and gives the images that must follow in a message of their own. */
function finalise(
  call: ToolCall,
  { outcome, result }: Executed,
  ms: number,
  conversation: Conversation,
  context: ToolContext,
): ContentPart[] {
  const blind = conversation.model.images === false;
  const parts: ContentPart[] = typeof result === 'string' ? [{ type: 'text', text: result }] : result;
  const imageNote = blind ? "(An image, which this model can't see)" : '(An image, which follows)';
  const whole = parts.map((part) => (part.type === 'text' ? part.text : imageNote)).join('\n');
  const output = clipMarked(context.services.secrets.mask.text(whole), LONGEST_RESULT);
  context.log({ type: 'tool_result', id: call.id, outcome, output, ms });
  conversation.addResult(call, typeof result === 'string' ? output : asData(call.name, output));
  const images = parts.filter(({ type }) => type === 'image' && !blind);
  return images.flatMap((image) => [
    { type: 'text', text: asData('image of', `${call.name} ${JSON.stringify(call.input)}`) },
    image,
  ]);
}

async function answerCalls(
  calls: ToolCall[],
  toolbox: Toolbox,
  conversation: Conversation,
  context: ToolContext,
): Promise<void> {
  const { clock } = context.services;
  const images: ContentPart[] = [];
  for (const [place, call] of calls.entries()) {
    context.signal.throwIfAborted();
    const tool = toolbox.find(call.name);
    const started = clock.now();
    context.log({ type: 'tool_call', id: call.id, name: tool?.name ?? call.name, input: call.input });
    const executed: Executed =
      place < MOST_CALLS_A_STEP
        ? await execute(call, tool, context)
        : { outcome: 'refused', result: `Refused: one step makes at most ${MOST_CALLS_A_STEP} calls` };
    images.push(...finalise(call, executed, clock.now() - started, conversation, context));
  }
  if (images.length > 0) conversation.say(images);
}

export async function runLoop(conversation: Conversation, context: ToolContext): Promise<Outcome> {
  const { steps } = context.automation.spec.limits;
  const toolbox = new Toolbox(context);
  try {
    await toolbox.open();
    const tools = context.services.secrets.mask.json(toolbox.offered());
    for (let step = 1; step <= steps; step++) {
      const { text, calls } = await conversation.next(tools);
      const outcome = calls.length === 0 ? conversation.conclude(text) : undefined;
      if (outcome) return outcome;
      await answerCalls(calls, toolbox, conversation, context);
    }
    throw stepLimit(context);
  } finally {
    await toolbox.close();
  }
}
