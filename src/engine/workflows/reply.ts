import type { Step } from '../../schema/files/action.ts';
import type { Outcome } from '../actions/action.ts';
import { RunError } from '../run-error.ts';
import { deeper, endingsIn, valuesOf, type StepContext } from './trail.ts';
import { tryStep } from './try-step.ts';

/** How far back in a thread the run that is replied to is looked for. */
const MOST_RUNS = 200;

/** A reply goes to the last step in which a model spoke. No other step runs again. */
export async function answerReply(steps: Step[], context: StepContext): Promise<Outcome> {
  const { runs } = context.services;
  const original = runs
    .history({ thread: context.run.thread, limit: MOST_RUNS })
    .find(({ cause, model }) => cause !== 'reply' && model !== null);
  const entries = original ? runs.parts.entries(original) : [];
  const pathOf = ({ id }: Step): string => deeper(context, `/${id}`).step!;
  const spoken = entries.findLast(({ type }) => type === 'message')?.step?.replaceAll(/\[\d+\]/g, '');
  const step = steps.find((one) => `${spoken}/`.startsWith(`${pathOf(one)}/`));
  if (!step) throw new RunError('invalid_input', 'The step that this reply is for is no longer there');
  const endings = new Map(endingsIn(entries).map((ending) => [ending.step, valuesOf(ending)]));
  const earlier = Object.fromEntries(steps.map((one) => [one.id, endings.get(pathOf(one))]));
  const own = deeper(context, `/${step.id}`);
  return tryStep(step, { ...own, values: { ...context.values, steps: earlier } });
}
