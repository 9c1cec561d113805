/** The calls between the history and run pages and their panels. */
import type { AuthoringApi } from '../rpc/authoring.ts';
import type { ModelsApi } from '../rpc/models.ts';
import type { HistoryQuery, RunsApi } from '../rpc/runs.ts';
import type { Run } from '../run.ts';

/** One of these keys, or none for all runs. */
export type HistoryScope = Pick<HistoryQuery, 'automation' | 'workflow' | 'agent'>;

export interface HistoryInput {
  scope: HistoryScope;
  /** The name of what the scope names. */
  name?: string;
}

/** The run that a page was opened on, and its place in its thread. */
export type Anchor = Pick<Run, 'id' | 'key' | 'thread' | 'number'>;

export const anchorOf = ({ id, key, thread, number }: Anchor): Anchor => ({ id, key, thread, number });

/** The runs of one automation share a panel. */
export interface RunInput {
  key: string;
  name: string;
  anchor: Anchor;
  /** When the user asked for this run. The page shows the one asked for last. */
  askedAt: number;
}

export type NamedRun = Run & { name: string };

export interface HistoryHost {
  /** Within the panel's scope. */
  history(query: HistoryQuery): Promise<NamedRun[]>;
  openRun(runId: string): Promise<void>;
  /** Runs the automation or workflow that the panel is about. */
  runNow(): Promise<void>;
}

export interface RunHost
  extends
    Pick<RunsApi, 'history' | 'replay' | 'retry' | 'reply' | 'stop' | 'markRead'>,
    Pick<RunsApi, 'openReading' | 'read' | 'closeReading'>,
    Pick<ModelsApi, 'changedFiles' | 'undo'>,
    Pick<AuthoringApi, 'suggestFix'> {
  /** Applies the fix that `suggestFix` last gave for this run. */
  applyFix(runId: string): Promise<void>;
  /** The user is writing a reply, or waiting for its answer. */
  chatting(): Promise<void>;
  openFile(path: string): Promise<void>;
  /** Shows text that is too long for the page in an editor. */
  openText(text: string, language: 'plaintext' | 'markdown' | 'diff'): Promise<void>;
  /** These two take the whole result, of which a reading may have given only the start. */
  copyResult(runId: string): Promise<void>;
  openResult(runId: string): Promise<void>;
  showHistory(): Promise<void>;
  edit(): Promise<void>;
}

export interface ResultsPage {
  /** With `more`, other runs have changed or gone too. */
  runsChanged(runs: Run[], more: boolean): void;
  show(input: RunInput): void;
}

/** The workflow that was run by hand under this key, if it is such a key. */
export function workflowOfRun(key: string): string | undefined {
  const workflow = key.replace(/:workflows\/(?=[^:]*$)/, ':');
  return workflow === key ? undefined : workflow;
}
