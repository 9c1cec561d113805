import { messageOf } from '../../schema/errors.ts';
import type { Condition } from '../../schema/files/condition.ts';
import type { Verdict } from '../../schema/run.ts';
import { describeCondition } from '../../schema/sentence.ts';
import type { Values } from '../../schema/template.ts';
import type { ActionContext } from '../actions/action.ts';
import { prepareAction } from '../actions/perform.ts';
import { RunError } from '../run-error.ts';
import { evaluate, type Evidence, type Finding, type Moment } from './evaluate.ts';

export type { Moment };

export interface Judgement {
  /** `undecided`: it takes a command to tell. */
  outcome: 'holds' | 'fails' | 'undecided';
  /** One for each condition that was looked at. When the outcome is `fails`, the last is the cause. */
  verdicts: Verdict[];
  /** The values, with lists narrowed by `glob`. */
  values: Values;
}

/** What a shell exits with when it can't run or can't find a program. */
const NOT_RUN = new Set([126, 127]);

const descriptions = new WeakMap<Condition, string>();

function describe(condition: Condition): string {
  if (!descriptions.has(condition)) descriptions.set(condition, describeCondition(condition));
  return descriptions.get(condition)!;
}

function unevaluable(condition: Condition, error: unknown): RunError {
  const message = `Could not tell whether ${describe(condition)}: ${messageOf(error)}`;
  return new RunError('condition_error', message, error instanceof RunError ? error.details : {});
}

function judgeOn(
  conditions: Condition[],
  given: Values,
  evidence: Evidence,
): Judgement & Pick<Finding, 'asks'> {
  const verdicts: Verdict[] = [];
  let values = given;
  let asks: Finding['asks'];
  for (const condition of conditions) {
    let finding: Finding;
    try {
      finding = evaluate(condition, values, evidence);
    } catch (error) {
      // A command ahead of it may be there to keep such an event out.
      if (asks) break;
      throw unevaluable(condition, error);
    }
    verdicts.push({ condition: describe(condition), holds: finding.holds, saw: finding.saw });
    if (finding.holds === false) return { outcome: 'fails', verdicts, values };
    values = finding.values ?? values;
    asks ??= finding.asks;
  }
  return { outcome: asks ? 'undecided' : 'holds', verdicts, values, asks };
}

/** Runs no command. Throws a `RunError` for a condition that can't be evaluated. */
export function judgeAtOnce(conditions: Condition[], values: Values, moment: Moment): Judgement {
  return judgeOn(conditions, values, moment);
}

async function runCheck(condition: Condition, parent: ActionContext): Promise<Finding> {
  const { failureOf, programOfCommand, programOfScript, runProgram } =
    await import('../processes/program.ts');
  const { command, shell, env, stdin } = condition;
  const context = await prepareAction({ command, env, stdin }, parent);
  try {
    const program = command ? programOfCommand(command, context.values) : programOfScript(shell!);
    const finished = await runProgram(program, context);
    const { exitCode } = finished;
    if (exitCode === null || NOT_RUN.has(exitCode)) throw failureOf(program, finished);
    return { holds: exitCode === 0, saw: `exit code ${exitCode}` };
  } catch (error) {
    throw context.signal.aborted ? error : unevaluable(condition, error);
  }
}

/** Runs commands too, and so is never undecided. A condition's command does not count as a side effect. */
export async function judge(
  conditions: Condition[],
  context: ActionContext,
  moment: Moment,
): Promise<Judgement> {
  const answers = new Map<Condition, Finding>();
  for (;;) {
    const { asks, ...judgement } = judgeOn(conditions, context.values, { ...moment, answers });
    if (!asks) return judgement;
    answers.set(asks.condition, await runCheck(asks.condition, { ...context, values: asks.values }));
  }
}

/** Names the condition that failed and the value that it saw. */
export function explainFailure({ verdicts }: Judgement): string {
  const { condition, saw } = verdicts.at(-1)!;
  return `It runs only when ${condition}${saw ? `, but saw ${saw}` : ''}`;
}
