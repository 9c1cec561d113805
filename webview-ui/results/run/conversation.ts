/** Folds a transcript's flat entries into what a run's page shows. */
import type { Json } from '../../../src/schema/json.ts';
import type { Entry, Verdict } from '../../../src/schema/run.ts';
import { printValue } from '../../../src/schema/template.ts';

type EntryOf<Type extends Entry['type']> = Extract<Entry, { type: Type }>;

export type MessageBlock = EntryOf<'message'> & {
  /** Made of deltas: the answer is still coming, or was cut off. */
  partial?: boolean;
};

export interface OutputBlock {
  type: 'output';
  /** Both streams, in the order in which they came. */
  text: string;
  stdout: string;
}

export interface ToolBlock {
  type: 'tool';
  name: string;
  input: Json;
  result?: EntryOf<'tool_result'>;
}

export interface StepBlock {
  type: 'step';
  path: string;
  /** The path within the step that holds it. */
  label: string;
  input: Json;
  blocks: Block[];
  ending?: EntryOf<'step_ended'>;
}

export type Block =
  | EntryOf<'attempt' | 'note' | 'action'>
  | { type: 'conditions'; verdicts: Verdict[] }
  | MessageBlock
  | OutputBlock
  | ToolBlock
  | StepBlock;

/** `build/test[2]` is in `build/test`, which is in `build`. */
function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/'), path.lastIndexOf('[')));
}

class Conversation {
  readonly blocks: Block[] = [];
  private readonly steps = new Map<string, StepBlock>();
  private readonly calls = new Map<string, ToolBlock>();
  /** The answer that is streaming in each step. */
  private readonly answers = new Map<string, MessageBlock>();

  add(entry: Entry): void {
    const path = entry.step ?? '';
    if (entry.type === 'step_started') return void this.startStep(path, entry.input);
    if (entry.type === 'step_ended') return this.endStep(path, entry);
    const blocks = this.nearestStep(path)?.blocks ?? this.blocks;
    const last = blocks.at(-1);
    switch (entry.type) {
      case 'attempt':
        for (const open of [this.steps, this.calls, this.answers]) open.clear();
        blocks.push(entry);
        break;
      case 'condition':
        if (last?.type === 'conditions') last.verdicts.push(entry);
        else blocks.push({ type: 'conditions', verdicts: [entry] });
        break;
      case 'output': {
        const output: OutputBlock = last?.type === 'output' ? last : { type: 'output', text: '', stdout: '' };
        if (output !== last) blocks.push(output);
        output.text += entry.text;
        if (entry.stream === 'stdout') output.stdout += entry.text;
        break;
      }
      case 'delta':
      case 'message':
        this.say(path, entry, blocks);
        break;
      case 'tool_call': {
        const call: ToolBlock = { type: 'tool', name: entry.name, input: entry.input };
        this.calls.set(`${path} ${entry.id}`, call);
        blocks.push(call);
        break;
      }
      case 'tool_result': {
        const call = this.calls.get(`${path} ${entry.id}`);
        if (call) call.result = entry;
        break;
      }
      case 'note':
      case 'action':
        blocks.push(entry);
        break;
      case 'file': // Changed files have a list of their own.
    }
  }

  private say(path: string, entry: EntryOf<'delta' | 'message'>, blocks: Block[]): void {
    const answer = this.answers.get(path);
    if (entry.type === 'delta') {
      if (answer) return void (answer.text += entry.text);
      const started: MessageBlock = { ...entry, type: 'message', role: 'assistant', partial: true };
      this.answers.set(path, started);
      blocks.push(started);
    } else if (answer && entry.role === 'assistant') {
      Object.assign(answer, entry, { partial: false });
      this.answers.delete(path);
    } else {
      blocks.push(entry);
    }
  }

  private startStep(path: string, input: Json): StepBlock {
    const parent = this.nearestStep(parentOf(path));
    const label = path.slice(parent?.path.length).replace(/^\//, '');
    const step: StepBlock = { type: 'step', path, label, input, blocks: [] };
    (parent?.blocks ?? this.blocks).push(step);
    this.steps.set(path, step);
    return step;
  }

  /** A step that was skipped, or kept from an earlier run, may end without having started. */
  private endStep(path: string, ending: EntryOf<'step_ended'>): void {
    (this.steps.get(path) ?? this.startStep(path, null)).ending = ending;
    this.steps.delete(path);
    this.answers.delete(path);
  }

  private nearestStep(path: string): StepBlock | undefined {
    return path === '' ? undefined : (this.steps.get(path) ?? this.nearestStep(parentOf(path)));
  }
}

export function foldEntries(entries: Entry[]): Block[] {
  const conversation = new Conversation();
  for (const entry of entries) conversation.add(entry);
  return conversation.blocks;
}

/** In a reply the prompt is what the user wrote, and the instructions are those of the run before. */
export function asReply(blocks: Block[]): { said: string | undefined; blocks: Block[] } {
  const messages = blocks.filter((block) => block.type === 'message');
  const said = messages.find(({ role }) => role === 'user')?.text;
  const opening = new Set<Block>(
    messages.filter(({ role, text }) => role === 'system' || (role === 'user' && text === said)),
  );
  return { said, blocks: blocks.filter((block) => !opening.has(block)) };
}

function lastWords(blocks: Block[]): Block | undefined {
  return blocks.findLast(({ type }) => type !== 'note');
}

const isAnswer = (block: Block | undefined): block is MessageBlock =>
  block?.type === 'message' && block.role === 'assistant';

/** Whether a model gave this result, or a step's result that it quotes. */
function isFromModel(result: string, blocks: Block[]): boolean {
  if (isAnswer(lastWords(blocks))) return true;
  return blocks.some((step) => {
    if (step.type !== 'step') return false;
    const quoted = printValue(step.ending?.result);
    return quoted !== '' && result.includes(quoted) && isFromModel(quoted, step.blocks);
  });
}

function wasPrinted(result: string, block: Block): boolean {
  if (block.type === 'step') return block.blocks.some((inner) => wasPrinted(result, inner));
  return block.type === 'output' && block.stdout.trim() === result;
}

/**
 * How to show the result that these blocks led to. `shown` means that their last words are the result
 * already. Only a model writes Markdown: what a command printed stays as it is.
 */
export function resultStyle(result: Json, blocks: Block[]): 'shown' | 'markdown' | 'plain' {
  if (typeof result !== 'string') return result === null ? 'shown' : 'plain';
  const text = result.trim();
  const last = lastWords(blocks);
  const lastText = last?.type === 'output' ? last.stdout : isAnswer(last) ? last.text : '';
  if (text === '' || text === lastText.trim()) return 'shown';
  return isFromModel(result, blocks) && !blocks.some((block) => wasPrinted(text, block))
    ? 'markdown'
    : 'plain';
}
