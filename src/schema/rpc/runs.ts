import type { JsonObject } from '../json.ts';
import type { Run, RunDetail, RunStatus, Verdict } from '../run.ts';
import type { Values } from '../template.ts';
import type { LibraryFile } from './automations.ts';

export interface HistoryQuery {
  automation?: string;
  /** Runs that used this workflow or agent, by key or id. */
  workflow?: string;
  agent?: string;
  thread?: string;
  statuses?: RunStatus[];
  unread?: boolean;
  /** Text in the automation's id, the start of the result, the error or the reason. */
  search?: string;
  /** Only runs whose `number` is lower. */
  before?: number;
  /** Only the runs with these numbers. */
  numbers?: number[];
  limit: number;
  /** Read long results whole. */
  whole?: boolean;
}

/** A saved automation, or the text of an unsaved one. */
export type Subject = { ref: string } | { scope: string; text: string; library?: LibraryFile[] };

/** The event of a past run, or values laid over a sample. With neither, the sample. */
export interface EventChoice {
  runId?: string;
  values?: Values;
}

export interface Preview {
  event: Values;
  conditions: Verdict[];
  wouldRun: boolean;
  /** The exact prompt, arguments or request, with secrets masked. */
  parts: PreviewPart[];
}

export interface PreviewPart {
  label: string;
  /** A list is a command's arguments. */
  content: string | string[];
}

export interface RunsApi {
  history(query: HistoryQuery): Promise<Run[]>;
  /** A run's record and its automation's name, with nothing that can be long. */
  peek(runId: string): Promise<Pick<RunDetail, 'run' | 'name'>>;
  getRun(runId: string): Promise<RunDetail>;
  /** Like `getRun`; the entries that come after it go to this client's `entries`. */
  follow(runId: string): Promise<RunDetail>;
  /**
   * A run for a page, as lines of JSON: its `RunDetail`, then lists of later entries. They are read as text and
   * in parts, since megabytes at once would hold up the thread that all extensions share. Gives the reading's id.
   */
  openReading(runId: string): Promise<string>;
  /** The next part. It waits for one if the run was not over, and otherwise gives null at the end. */
  read(reading: string): Promise<string | null>;
  closeReading(reading: string): Promise<void>;
  /** Resolves when the run is over, retries included. */
  waitFor(runId: string): Promise<Run>;
  runNow(ref: string): Promise<Run>;
  runWorkflow(ref: string, inputs: JsonObject): Promise<Run>;
  /** Runs once without saving. It sends no notice and sets off no other automation. */
  testRun(subject: Subject, event?: EventChoice): Promise<Run>;
  preview(subject: Subject, event?: EventChoice): Promise<Preview>;
  /** Runs a past event again on today's definition, conditions included. */
  replay(runId: string): Promise<Run>;
  /** Like `replay`, but a workflow keeps the steps that it had finished. */
  retry(runId: string): Promise<Run>;
  /** Carries a model's conversation on, in the same thread. */
  reply(runId: string, text: string): Promise<Run>;
  /** Stops a run, or all that an automation has running or waiting, or with no target all. Gives how many. */
  stop(target?: string): Promise<number>;
  markRead(runIds: string[] | 'all'): Promise<void>;
}
