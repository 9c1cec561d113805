import type { Surroundings } from '../../schema/files/action.ts';
import type { Json, JsonObject } from '../../schema/json.ts';
import type { ValueType } from '../../schema/kinds.ts';
import type { PreviewPart } from '../../schema/rpc/runs.ts';
import type { Entry, EntryBody, RunCause } from '../../schema/run.ts';
import type { Values } from '../../schema/template.ts';
import type { AutomationDefinition, Library } from '../definitions/definition.ts';
import type { Services } from '../services.ts';

/** Something that a run can't go on without. */
export interface Need<Found> {
  /** What the waiting run shows, and fails with if `patience` runs out. */
  reason: string;
  detail: string;
  /** Milliseconds. Left out, the run waits until it is found or stopped. */
  patience?: number;
  /** Asked at once, then every second and whenever a window comes or goes. */
  find(): Found | undefined | Promise<Found | undefined>;
}

/** A value that the notify rule needs from a model, asked for in the same call as the answer. */
export interface Question {
  name: string;
  type: ValueType;
  question: string;
}

/** The run that an action is part of. */
export interface RunHandle {
  id: string;
  cause: RunCause;
  attempt: number;
  thread: string;
  /** What the user wrote, when the run is a reply in its thread. */
  reply?: string;
  /** The transcript of the earlier attempts, after those of the runs that this one retries. */
  earlier(): Entry[];
  /** Counted over the whole run, so that limits hold across a workflow's steps. Actions update it. */
  usage: { model?: string; tokens: number };
  /** A folder for files that belong to the run, such as copies for Undo. It goes when the run is pruned. */
  folder(): string;
  /** Call before anything that must not happen twice. Resolves when that, and the transcript, are on disk. */
  beginEffect(): Promise<void>;
  /** Waits without a queue slot, with the run's deadline stopped. */
  waitFor<Found>(need: Need<Found>, signal: AbortSignal): Promise<Found>;
}

export interface PreviewContext {
  services: Services;
  automation: AutomationDefinition;
  library: Library;
  /** Where names resolve: the automation's scope, or that of the workflow that this step is in. */
  scope: string;
  /** Includes `secrets.NAME` for the secrets that this action's own settings name. */
  values: Values;
  /** This action's settings over those that it inherits. `env` and `stdin` are filled in already. */
  surroundings: Surroundings;
  /** Absolute; the worktree, if one was asked for. */
  cwd: string;
  questions: Question[];
}

export interface ActionContext extends PreviewContext {
  run: RunHandle;
  /** Aborted with a `RunError` on Stop, a deadline or shutdown. End all work, then throw that reason. */
  signal: AbortSignal;
  /** The path of the workflow step that this is, if it is one. */
  step?: string;
  /** Adds to the transcript. Secrets are masked here. */
  log(entry: EntryBody & { step?: string }): void;
}

export interface Outcome {
  result: Json;
  /** The end of everything printed, standard error included. */
  output?: string;
  exitCode?: number;
  /** Answers to the context's `questions`, if a model was asked. */
  answers?: JsonObject;
}

export interface ActionModule<Settings> {
  /** Fails by throwing a `RunError`. */
  run(settings: Settings, context: ActionContext): Promise<Outcome>;
  /** Exactly what `run` would send or start. Changes nothing and costs nothing. */
  preview(settings: Settings, context: PreviewContext): PreviewPart[] | Promise<PreviewPart[]>;
}
