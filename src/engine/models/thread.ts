import type { ModelMessage } from '../../schema/model.ts';
import type { Run } from '../../schema/run.ts';
import { printValue } from '../../schema/template.ts';
import type { ActionContext } from '../actions/action.ts';
import { clipMarked } from './outside.ts';

// Small, because a busy folder pays for its tail on every run. A reply needs more of what it answers.
const MOST_EXCHANGES = 5;
const LONGEST_MESSAGE = { reply: 12_000, other: 2000 };
const LONGEST_TAIL = { reply: 32_000, other: 8000 };

/** A reply's step has no index, though the step that it answers may have been in a loop. */
const isOfStep = (path: string | undefined, step: string | undefined): boolean =>
  path === step || path?.replaceAll(/\[\d+\]/g, '') === step;

function exchangeOf(
  past: Run,
  { services, step }: ActionContext,
): [asked: string, answered: string] | undefined {
  const messages = services.runs.parts
    .entries(past)
    .flatMap((entry) => (entry.type === 'message' && isOfStep(entry.step, step) ? entry : []));
  const asked = messages[messages.findLastIndex(({ role }) => role === 'system') + 1]?.text;
  if (asked === undefined) return undefined;
  if (past.status !== 'ran') return [asked, `(That run did not finish: ${past.error ?? past.detail})`];
  const answered = messages.findLast(({ role }) => role === 'assistant')?.text;
  return [asked, answered || printValue(past.result) || '(Done)'];
}

/** The last exchanges of a kept thread, oldest first, without their tool calls. */
export function tailOf(context: ActionContext): ModelMessage[] {
  const { run, services } = context;
  if (run.thread === run.id) return [];
  const kind = run.reply === undefined ? 'other' : 'reply';
  const statuses: Run['status'][] = kind === 'reply' ? ['ran', 'failed', 'stopped'] : ['ran'];
  const tail: ModelMessage[] = [];
  let length = 0;
  for (const past of services.runs.history({ thread: run.thread, statuses, limit: MOST_EXCHANGES })) {
    const [asked, answered] =
      exchangeOf(past, context)?.map((text) => clipMarked(text, LONGEST_MESSAGE[kind])) ?? [];
    if (!asked || !answered) continue;
    if ((length += asked.length + answered.length) > LONGEST_TAIL[kind]) break;
    tail.unshift(
      { role: 'user', content: [{ type: 'text', text: asked }] },
      { role: 'assistant', text: answered, calls: [] },
    );
  }
  return tail;
}
