/** How a step's ending is recorded, and how a later attempt finds the steps that it need not repeat. */
import type { JsonObject } from '../../schema/json.ts';
import type { Entry, EntryBody } from '../../schema/run.ts';
import type { ActionContext } from '../actions/action.ts';

export type StepEnding = Extract<EntryBody, { type: 'step_ended' }> & {
  /** Present if a retry keeps this ending: the name that it is kept under. */
  kept_as?: string;
  answers?: JsonObject;
};

export interface Trail {
  /** Shared by all steps of an attempt, and added to as they end. */
  kept: Map<string, StepEnding>;
  /** The present step's name in `kept`. Undefined where a retry must do the work again. */
  name: string | undefined;
  /** The keys of the workflows that led here. */
  callers: string[];
}

/** The trail travels with the context, through `performAction` and into a workflow that a step calls. */
export interface StepContext extends ActionContext {
  trail: Trail;
}

export function endingsIn(entries: Entry[]): (StepEnding & { step?: string })[] {
  return entries.filter((entry) => entry.type === 'step_ended');
}

export function withTrail(context: ActionContext | StepContext): StepContext {
  if ('trail' in context) return context;
  const kept = new Map<string, StepEnding>();
  for (const ending of endingsIn(context.run.earlier())) if (ending.kept_as) kept.set(ending.kept_as, ending);
  // A retry gets a fresh worktree, which has none of the finished steps' work.
  return {
    ...context,
    trail: { kept, name: context.automation.spec.do?.worktree ? undefined : '', callers: [] },
  };
}

/** For work that a retry does again even though it finished. */
export function unkept(context: StepContext): StepContext {
  return { ...context, trail: { ...context.trail, name: undefined } };
}

/** The context of a step, or of one of its items. `suffix` extends the path, and `mark` the kept name. */
export function deeper(parent: StepContext, suffix: string, mark = suffix): StepContext {
  const { trail, log } = parent;
  const step = ((parent.step ?? '') + suffix).replace(/^\//, '');
  return {
    ...parent,
    step,
    trail: { ...trail, name: trail.name === undefined ? undefined : trail.name + mark },
    log: (entry) => log({ ...entry, step: entry.step ?? step }),
  };
}

/** What later steps read as `steps.ID`. */
export function valuesOf({ status, result, output, exit_code, error }: StepEnding): JsonObject {
  return { status, result, output, exit_code, error };
}
