import { wallClock, zoneOf } from '../../schema/zoned-time.ts';
import type { ActionContext } from '../actions/action.ts';
import { RunError } from '../run-error.ts';
import { State } from '../store/state.ts';
import { OUT_OF_MEMORY } from './faults.ts';

const MEMORY_FAULTS_TO_PAUSE = 2;

interface Day {
  date: string;
  runs: number;
  told?: boolean;
}

const stateOf = ({ services, automation }: ActionContext): State =>
  new State(services.store, automation.key, 'models');

/** A person started this run and is watching it. */
export function isAttended({ run }: ActionContext): boolean {
  return run.cause === 'test' || run.cause === 'reply';
}

/** Counts the run towards `model_runs_per_day`, once, and holds it until the day has room. Records its model. */
export async function takeTurn(context: ActionContext, model: string): Promise<void> {
  const { run, signal, automation } = context;
  if (run.usage.model === undefined && !isAttended(context)) {
    const detail = `It has had its ${automation.spec.limits.model_runs_per_day} model runs for today, so later runs wait for tomorrow. To allow more, raise limits.model_runs_per_day`;
    await run.waitFor({ reason: 'limit', detail, find: () => countRun(context, detail) }, signal);
  }
  run.usage.model = model;
}

function countRun(context: ActionContext, whyNot: string): Promise<true | undefined> {
  const { services, automation, run } = context;
  const { key, name } = automation;
  // Today's definition, so that raising the limit frees a run that waits.
  const { spec } = services.automations.get(key)?.plan?.automation ?? automation;
  const { date } = wallClock(services.clock.now(), zoneOf(spec));
  const state = stateOf(context);
  return services.store.write(() => {
    const stored = state.get<Day>('day');
    const day: Day = stored?.date === date ? stored : { date, runs: 0 };
    if (day.runs < spec.limits.model_runs_per_day) {
      state.set('day', { ...day, runs: day.runs + 1 });
      return true;
    }
    if (day.told) return undefined;
    state.set('day', { ...day, told: true });
    services.notices.post({ key, runId: run.id, level: 'warning', title: name, text: whyNot });
    return undefined;
  });
}

/** Throws unless the run has room for this many more tokens. */
export function checkTokens({ run, automation }: ActionContext, more: number): void {
  const most = automation.spec.limits.tokens;
  if (run.usage.tokens + more <= most) return;
  const [limit, used, wanted] = [most, run.usage.tokens, more].map((count) =>
    Math.ceil(count).toLocaleString('en'),
  );
  throw new RunError(
    'limit',
    `It reached its limit of ${limit} tokens a run: it had used ${used}, and needed about ${wanted} more. To allow more, raise limits.tokens`,
  );
}

/** After each call, with its error if it failed. Loading a model that does not fit can freeze the computer. */
export async function watchMemory(context: ActionContext, error?: unknown): Promise<void> {
  const { services, automation, run } = context;
  const state = stateOf(context);
  const before = state.get<number>('memory faults') ?? 0;
  const faults = error instanceof RunError && error.reason === OUT_OF_MEMORY ? before + 1 : 0;
  if (faults === before || run.cause === 'test') return;
  await services.store.write(() => state.set('memory faults', faults % MEMORY_FAULTS_TO_PAUSE));
  if (faults < MEMORY_FAULTS_TO_PAUSE) return;
  const { key, name } = automation;
  const text = `Paused, because ${run.usage.model} ran out of memory twice in a row. Choose a smaller model or free some memory, then resume it`;
  await services.automations.setPaused([key], true);
  await services.store.write(() =>
    services.notices.post({ key, runId: run.id, level: 'warning', title: name, text }),
  );
}

export function stepLimit({ automation }: ActionContext): RunError {
  const { steps } = automation.spec.limits;
  return new RunError(
    'limit',
    `It reached its limit of ${steps} steps without finishing. To allow more, raise limits.steps`,
  );
}
