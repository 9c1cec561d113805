import type { Step } from '../../schema/files/action.ts';
import type { Json, JsonObject } from '../../schema/json.ts';
import { actionKindOf } from '../../schema/kinds.ts';
import { namesIn, renderJson } from '../../schema/template.ts';
import type { Outcome } from '../actions/action.ts';
import { endProcessesOf } from '../processes/child.ts';
import type { RunError } from '../run-error.ts';
import { answerReply } from './reply.ts';
import { runStep } from './run-step.ts';
import { deeper, unkept, valuesOf, type StepContext, type StepEnding } from './trail.ts';

export interface Steps {
  steps: Step[];
  output?: Json;
}

/** The steps that the result can come from. Clean-up and waits give none, unless `output` names them. */
function resultSteps({ steps, output }: Steps): Step[] {
  if (output !== undefined) {
    const named = new Set(namesIn(output).map((name) => /^steps\.([^.]+)/.exec(name)?.[1]));
    return steps.filter(({ id }) => named.has(id));
  }
  const actions = steps.filter((step) => actionKindOf(step));
  return actions.every(({ always }) => always) ? actions : actions.filter(({ always }) => !always);
}

async function runInOrder(workflow: Steps, context: StepContext): Promise<Outcome> {
  const giving = resultSteps(workflow);
  const steps: JsonObject = Object.create(null) as JsonObject;
  const values = { ...context.values, steps };
  let halt: RunError | undefined;
  let last: StepEnding | undefined;
  let answers: JsonObject | undefined;
  for (const step of workflow.steps) {
    if (halt && (!step.always || context.signal.aborted)) {
      steps[step.id] = { status: 'skipped' };
      continue;
    }
    // Any step that may turn out to be the last to run is asked; an unconditional later one rules it out.
    const later = giving.slice(giving.indexOf(step) + 1);
    const mayGiveResult =
      giving.includes(step) && (workflow.output !== undefined || later.every((other) => other.if));
    // What cleans up after a failure has to do so again after the retry.
    const own = deeper(halt ? unkept(context) : context, `/${step.id}`);
    const outcome = await runStep(step, {
      ...own,
      values,
      questions: mayGiveResult ? context.questions : [],
    });
    steps[step.id] = valuesOf(outcome.ending);
    if (!halt || halt.details.status === 'skipped') halt = outcome.halt ?? halt;
    if (outcome.ending.status === 'skipped' || !giving.includes(step)) continue;
    last = outcome.ending;
    answers = workflow.output === undefined ? last.answers : (last.answers ?? answers);
  }
  if (halt) throw halt;
  const result = workflow.output === undefined ? (last?.result ?? '') : renderJson(workflow.output, values);
  return { result, output: last?.output, exitCode: last?.exit_code, answers };
}

export async function runSteps(workflow: Steps, context: StepContext): Promise<Outcome> {
  const { run, signal, step } = context;
  if (run.cause === 'reply') return answerReply(workflow.steps, context);
  if (step !== undefined) return runInOrder(workflow, context);
  // An earlier step may have left a server running for the later ones. It ends beside the present step.
  let ended: Promise<void> | undefined;
  const endAll = (): void => void (ended = endProcessesOf(run.id).catch(context.services.report));
  signal.addEventListener('abort', endAll);
  try {
    return await runInOrder(workflow, context);
  } finally {
    signal.removeEventListener('abort', endAll);
    await ended;
  }
}
