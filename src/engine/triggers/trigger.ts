import type { Values } from '../../schema/template.ts';
import type { AutomationDefinition } from '../definitions/definition.ts';
import type { LoopCounts } from '../queue/loops.ts';
import type { Services } from '../services.ts';
import type { ValuePath } from '../store/event-json.ts';
import type { State } from '../store/state.ts';

export interface TriggerEvent {
  /** The trigger's own values, and `text`. */
  values: Values;
  /** The value that is `text` read by `parseOutsideJson`, and so need not be stored. */
  parsedText?: ValuePath;
  scheduledFor?: number;
  /** An event with a key that this automation has accepted before starts nothing. */
  repeatKey?: string;
  /** The loop counts of whatever caused the event. The queue slows and holds loops by them. */
  counts?: LoopCounts;
  /** Of this automation's waiting events with this setting, only so many stay, the newest. */
  keepNewest?: number;
}

export type Admission =
  | { outcome: 'queued'; runId: string }
  | { outcome: 'filtered'; detail: string }
  | { outcome: 'batched' }
  | { outcome: 'repeat' }
  /** Not accepted: the source must keep the event, or be told to send it again. */
  | { outcome: 'full' }
  | { outcome: 'off' };

/** The writes that take in events. They are stored together with changes to `state`, or not at all. */
export interface Intake {
  emit(event: TriggerEvent): Admission;
  /** Records occurrences that start no run. Like skips in a row share a record. */
  skip(reason: string, detail: string, options?: { count?: number; scheduledFor?: number }): void;
}

/** What the automation's row shows of its trigger. */
export interface TriggerStatus {
  text?: string;
  /** Shows as Needs attention, while the trigger keeps trying. */
  problem?: string;
}

export interface StoredContext {
  services: Services;
  automation: AutomationDefinition;
  /** Kept across restarts and edits, until the automation is deleted. Write to it only inside `commit`. */
  state: State;
  /** Neither paused nor disabled. */
  on: boolean;
  /** When the automation was last turned on or had its `when` changed. It is the same across restarts. */
  since: number;
}

export interface TriggerContext extends StoredContext {
  /** Aborted when the trigger must stop. Every timer, socket and listener ends with it. */
  signal: AbortSignal;
  /** What has happened to the automation since a trigger last started for it. */
  news: 'created' | 'enabled' | 'changed' | undefined;
  /** It starts because the engine did or its workspace opened, and not on an edit, approval or resume. */
  withScope: boolean;
  /**
   * Runs `work` at once in one transaction, and resolves when that is on disk. If it rejects, as on a
   * full disk, nothing of it was kept, and the trigger must try again from its stored state.
   */
  commit<Result>(work: (intake: Intake) => Result): Promise<Result>;
  setStatus(status: TriggerStatus): void;
  /** Whether a run of this automation is running or waiting its turn. One put off, as a loop or by an agent, does not count. */
  isBusy(): boolean;
}

export interface Trigger {
  /** A run of this automation has ended, so there may be room or time for more. */
  runEnded?(): void;
  /** Awaited after the signal is aborted, for what takes time to close. */
  closed?(): Promise<void>;
}

export interface TriggerModule<Settings> {
  /** An edit stops the trigger and starts a new one. A throw shows as Needs attention. */
  start(settings: Settings, context: TriggerContext): Trigger | Promise<Trigger>;
  /**
   * The event for Run Now; left out, the run has no event values. Called inside a transaction, also
   * when no trigger runs, so it works from `state` alone.
   */
  runNow?(settings: Settings, context: StoredContext, intake: Intake): TriggerEvent;
  /** Started for an automation that is off too, so that it can say so to senders. */
  listensWhileOff?: boolean;
}
