/** One step's own work, with its `timeout` and `retry`. */
import type { Retry, Step } from '../../schema/files/action.ts';
import { render } from '../../schema/template.ts';
import { formatDuration, MINUTE } from '../../schema/units.ts';
import type { ActionContext, Outcome, RunHandle } from '../actions/action.ts';
import { performAction } from '../actions/perform.ts';
import { withOwnSignal } from '../own-signal.ts';
import { retryDelay } from '../queue/retry.ts';
import { asRunError, RunError } from '../run-error.ts';

/** A wait of this length gives up the run's queue slot, and does not count against its deadline. */
const LONG_WAIT = MINUTE;

async function pause(delay: number, reason: string, detail: string, context: ActionContext): Promise<void> {
  const { services, run, signal } = context;
  if (delay < LONG_WAIT) {
    context.log({ type: 'note', text: detail });
    return services.clock.sleep(delay, signal);
  }
  const due = services.clock.now() + delay;
  await run.waitFor({ reason, detail, find: () => services.clock.now() >= due || undefined }, signal);
}

async function work(step: Step, context: ActionContext): Promise<Outcome> {
  if (step.stop) {
    const message = render(step.message ?? '', context.values) || `The step ${context.step} ended the run`;
    throw new RunError('stop_step', message, { status: step.stop });
  }
  if (step.wait === undefined) return performAction(step, context);
  await pause(step.wait, 'waiting', `The step ${context.step} waits ${formatDuration(step.wait)}`, context);
  return { result: null };
}

async function withinTimeout(step: Step, context: ActionContext): Promise<Outcome> {
  const { timeout } = step;
  if (timeout === undefined) return work(step, context);
  return withOwnSignal(context.signal, async (controller) => {
    const cancel = context.services.clock.after(timeout, () =>
      controller.abort(new RunError('timeout', `It did not finish within ${formatDuration(timeout)}`)),
    );
    try {
      return await work(step, { ...context, signal: controller.signal });
    } catch (error) {
      throw asRunError(error, controller.signal);
    } finally {
      cancel();
    }
  });
}

function noticingEffects(run: RunHandle, onEffect: () => void): RunHandle {
  const beginEffect = (): Promise<void> => {
    onEffect();
    return run.beginEffect();
  };
  return new Proxy(run, {
    get(target, name: keyof RunHandle) {
      const member = name === 'beginEffect' ? beginEffect : target[name];
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
}

/** Where the automation asks for retries of its own, a step adds none unless it asks too. */
function retryOf(step: Step, { automation }: ActionContext): Retry {
  const { attempts, after } = automation.spec.retry;
  return step.retry ?? ((attempts ?? after) === undefined ? {} : { attempts: 1 });
}

/** A passing fault is retried here, because the run as a whole can't be once an earlier step had an effect. */
export async function tryStep(step: Step, context: ActionContext): Promise<Outcome> {
  let hadEffects = false;
  const run = noticingEffects(context.run, () => (hadEffects = true));
  for (let attempt = 1; ; attempt++) {
    try {
      return await withinTimeout(step, { ...context, run });
    } catch (thrown) {
      const error = asRunError(thrown, context.signal);
      const isFinal = context.signal.aborted || (run.cause === 'test' && !step.retry);
      const delay = isFinal ? undefined : retryDelay(retryOf(step, context), attempt, error, hadEffects);
      const attempts = Math.max(attempt, error.details.attempts ?? 1);
      if (delay === undefined)
        throw new RunError(error.reason, error.message, { ...error.details, passing: false, attempts });
      const detail = `Attempt ${attempt} of the step ${context.step} failed; trying again after ${formatDuration(delay)}`;
      context.log({ type: 'note', text: error.message });
      await pause(delay, 'retrying', detail, context);
    }
  }
}
