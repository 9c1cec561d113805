/** One step as the transcript shows it: its condition, its items, its input and its ending. */
import type { Step } from '../../schema/files/action.ts';
import { mapStrings, type Json } from '../../schema/json.ts';
import { renderJson, secretsIn } from '../../schema/template.ts';
import { KB } from '../../schema/units.ts';
import { zoneOf } from '../../schema/zoned-time.ts';
import type { Outcome } from '../actions/action.ts';
import { prepareAction } from '../actions/perform.ts';
import { hashOf } from '../disk.ts';
import { judge } from '../filters/conditions.ts';
import { asRunError, RunError } from '../run-error.ts';
import { itemsOf } from './inputs.ts';
import { deeper, unkept, type StepContext, type StepEnding } from './trail.ts';
import { tryStep } from './try-step.ts';

const LONGEST_INPUT = 4 * KB;

export interface StepOutcome {
  ending: StepEnding;
  /** Why the steps after it must not run. */
  halt?: RunError;
}

type Done = Outcome & { status?: StepEnding['status']; error?: string };

function inputOf(step: Step, { values }: StepContext): Json {
  const { id: _id, if: _if, for_each: _list, retry: _retry, timeout: _timeout, ...rest } = step;
  const { on_error: _onError, always: _always, ...settings } = rest;
  const secrets = Object.fromEntries(secretsIn(settings).map((name) => [name, `(secret ${name})`]));
  return renderJson(settings as Json, { ...values, secrets });
}

/** Records what `work` comes to, or gives the ending that an earlier attempt came to. */
async function recorded(
  step: Step,
  input: Json,
  context: StepContext,
  work: () => Promise<Done>,
): Promise<StepOutcome> {
  const { services, trail, signal, log } = context;
  const { clock, secrets } = services;
  const shown = mapStrings(secrets.mask.json(input), (text) =>
    text.length > LONGEST_INPUT ? `${text.slice(0, LONGEST_INPUT)}…` : text,
  );
  log({ type: 'step_started', input: shown });
  const kept = trail.name === undefined ? undefined : trail.kept.get(trail.name);
  if (kept) {
    log({ type: 'note', text: 'Kept from the earlier attempt' });
    log(kept);
    return { ending: kept };
  }

  const began = clock.now();
  let halt: RunError | undefined;
  const done = await work().catch((thrown: unknown): Done => {
    const error = asRunError(thrown, signal);
    const { status = 'failed', output, exitCode } = error.details;
    if (signal.aborted || status !== 'failed' || step.on_error !== 'continue') halt = located(error, context);
    return {
      status: status === 'skipped' ? status : 'failed',
      result: null,
      output,
      exitCode,
      error: error.message,
    };
  });
  // Masked for the next step too, so that it sees the same with and without a retry in between.
  const ending = secrets.mask.json({
    type: 'step_ended',
    status: done.status ?? 'ran',
    result: done.result,
    output: done.output,
    exit_code: done.exitCode,
    error: done.error,
    answers: done.answers,
    ms: clock.now() - began,
    kept_as: halt ? undefined : trail.name,
  }) as StepEnding;
  if (ending.kept_as) trail.kept.set(ending.kept_as, ending);
  log(ending);
  return { ending, halt };
}

/** The error, with the innermost step that it came from. */
function located(error: RunError, { step }: StepContext): RunError {
  const { reason, message, details } = error;
  if (details.step !== undefined) return error;
  const isFault = (details.status ?? 'failed') === 'failed' && reason !== 'stop_step';
  return new RunError(reason, isFault ? `Step ${step}: ${message}` : message, { ...details, step });
}

async function runOnce(step: Step, context: StepContext): Promise<Done> {
  const { services, automation, log } = context;
  let { values } = context;
  context.signal.throwIfAborted();
  if (step.if) {
    const where = await prepareAction({ cwd: step.cwd, run_as: step.run_as }, context);
    const judgement = await judge(step.if, where, {
      now: services.clock.now(),
      zone: zoneOf(automation.spec),
    });
    for (const verdict of judgement.verdicts) log({ type: 'condition', ...verdict });
    if (judgement.outcome === 'fails') return { status: 'skipped', result: null };
    ({ values } = judgement);
  }
  return tryStep(step, { ...(step.worktree ? unkept(context) : context), values });
}

/** Its result has one entry for each item that was not skipped: null for one that failed and was passed over. */
async function runForEach(step: Step, list: Json, context: StepContext): Promise<Done> {
  const endings: StepEnding[] = [];
  for (const [index, item] of itemsOf(list, context.values).entries()) {
    const inner = {
      ...deeper(context, `[${index}]`, `[${index} ${hashOf(JSON.stringify(item)).slice(0, 8)}]`),
      values: { ...context.values, item },
      questions: [],
    };
    const { ending, halt } = await recorded(step, inputOf(step, inner), inner, () => runOnce(step, inner));
    if (halt) throw halt;
    if (ending.status !== 'skipped') endings.push(ending);
  }
  const telling = endings.find(({ status }) => status === 'failed') ?? endings.at(-1);
  return {
    status: telling?.status ?? 'skipped',
    result: endings.map(({ result }) => result),
    output: telling?.output,
    exitCode: telling?.exit_code,
    error: telling?.error,
  };
}

/** `context` is the step's own. */
export function runStep(step: Step, context: StepContext): Promise<StepOutcome> {
  const list = step.for_each;
  if (list === undefined)
    return recorded(step, inputOf(step, context), context, () => runOnce(step, context));
  const input = { for_each: renderJson(list, context.values) };
  return recorded(step, input, context, () => runForEach(step, list, context));
}
