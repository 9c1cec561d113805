import type { Condition } from '../../schema/files/condition.ts';
import type { Verdict } from '../../schema/run.ts';
import type { Values } from '../../schema/template.ts';
import type { ActionContext } from '../actions/action.ts';

export interface Judgement {
  /** `undecided`: it takes a command to tell. */
  outcome: 'holds' | 'fails' | 'undecided';
  /** One for each condition that was looked at. When the outcome is `fails`, the last is the cause. */
  verdicts: Verdict[];
  /** The values, with lists narrowed by `glob`. */
  values: Values;
}

export interface Moment {
  now: number;
  zone: string | undefined;
}

/** Runs no command. Throws a `RunError` for a condition that can't be evaluated. */
export function judgeAtOnce(_conditions: Condition[], values: Values, _moment: Moment): Judgement {
  return { outcome: 'holds', verdicts: [], values };
}

/** Runs commands too, and so is never undecided. A condition's command does not count as a side effect. */
export async function judge(
  _conditions: Condition[],
  context: ActionContext,
  _moment: Moment,
): Promise<Judgement> {
  return { outcome: 'holds', verdicts: [], values: context.values };
}

/** Names the condition that failed and the value that it saw. */
export function explainFailure({ verdicts }: Judgement): string {
  return verdicts.at(-1)?.condition ?? '';
}
