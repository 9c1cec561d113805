import type { Json } from './json.ts';
import type { Values } from './template.ts';

export type RunStatus = 'queued' | 'running' | 'ran' | 'skipped' | 'failed' | 'stopped';
export type RunCause = 'trigger' | 'manual' | 'retry' | 'replay' | 'reply' | 'agent' | 'test';

/** The record of one occurrence. Times are ISO 8601 with milliseconds. */
export interface Run {
  id: string;
  /** Grows with each new run; pages of history are cut at it. */
  number: number;
  /** The automation's id; `workflows/ID` for a workflow run by hand, and `drafts/ID` for a test run. */
  automation: string;
  key: string;
  cause: RunCause;
  status: RunStatus;
  /** A short code for why it waits, was skipped, failed or was stopped. */
  reason: string | null;
  /** The reason in plain words. */
  detail: string | null;
  /** The Only When condition that did not hold. */
  condition: string | null;
  /** How many like skips in a row this record stands for. */
  count: number;
  attempt: number;
  scheduled_for: string | null;
  queued_at: string;
  started_at: string | null;
  finished_at: string | null;
  /** Text, or the object that `returns` asked for. */
  result: Json;
  /** True if `result` is only the start of the result, as text. */
  result_cut: boolean;
  error: string | null;
  notified: boolean;
  notify_reason: string | null;
  model: string | null;
  tokens: number | null;
  /** The number that the notify rule watches, such as a price. */
  watched: number | null;
  computer: string;
  unread: boolean;
  /** The run that this one retries, whose finished steps it keeps. */
  retry_of?: string;
  /** Runs with the same thread show as one conversation. */
  thread: string;
}

export function isOver(run: Pick<Run, 'status'>): boolean {
  return run.status !== 'queued' && run.status !== 'running';
}

export interface Verdict {
  /** The condition in plain words. */
  condition: string;
  /** Null if it was not checked, as a command is not in a preview. */
  holds: boolean | null;
  /** The value that it saw, shortened. */
  saw?: string;
}

export interface FileChange {
  path: string;
  change: 'added' | 'changed' | 'moved' | 'deleted';
  /** Where a moved file was. */
  from?: string;
  /** Names of the copies in the run's folder. */
  before?: string;
  after?: string;
}

export type EntryBody =
  | { type: 'attempt'; attempt: number }
  | { type: 'note'; text: string }
  | ({ type: 'condition' } & Verdict)
  /** What an action set out to do: its arguments, script, request or task. */
  | { type: 'action'; text: string }
  | { type: 'output'; stream: 'stdout' | 'stderr'; text: string }
  /** Part of an answer. It is sent live only, and the `message` that follows replaces it. */
  | { type: 'delta'; text: string }
  | {
      type: 'message';
      role: 'system' | 'user' | 'assistant';
      text: string;
      model?: string;
      tokens?: number;
      ms?: number;
    }
  | { type: 'tool_call'; id: string; name: string; input: Json }
  | { type: 'tool_result'; id: string; outcome: 'done' | 'failed' | 'refused'; output: string; ms: number }
  | { type: 'step_started'; input: Json }
  | {
      type: 'step_ended';
      status: 'ran' | 'skipped' | 'failed';
      result: Json;
      output?: string;
      exit_code?: number;
      error?: string;
      ms: number;
    }
  | ({ type: 'file' } & FileChange);

/** One line of a run's transcript. `step` is the workflow step's path, such as `build/test[2]`. */
export type Entry = EntryBody & { at: number; step?: string };

export interface RunDetail {
  run: Run;
  /** The automation's name. */
  name: string;
  event: Values;
  entries: Entry[];
}

export interface Notice {
  id: string;
  key: string;
  runId?: string;
  level: 'info' | 'warning' | 'error';
  title: string;
  text: string;
  /** A tool that was refused, which the notice offers to allow. */
  tool?: string;
}
