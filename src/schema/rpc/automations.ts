import type { WorkflowInput } from '../files/workflow.ts';
import type { Group, TriggerKind } from '../kinds.ts';
import type { Problem } from '../problem.ts';
import type { Run } from '../run.ts';

export type AutomationState =
  'on' | 'paused' | 'disabled' | 'finished' | 'needs_approval' | 'needs_attention';

/** One row of the tree or of `list`. */
export interface AutomationRow {
  id: string;
  name: string;
  /** Null for a file too broken to tell. */
  group: Group | null;
  /** Neither paused nor `enabled: false`. */
  enabled: boolean;
  sentence: string;
  next_run: string | null;
  problem: string | null;
  url: string | null;
  key: string;
  scope: string;
  file: string;
  trigger: TriggerKind | null;
  state: AutomationState;
  /** The trigger's live state, such as "listening", or why its next run is held. */
  status: string | null;
  /** A change or deletion that waits for approval, while the present file keeps running. */
  proposal: boolean;
  running: number;
  waiting: number;
  /** The newest run that is over. */
  last_run: Run | null;
}

export interface LibraryRow {
  kind: 'workflow' | 'agent';
  id: string;
  key: string;
  scope: string;
  file: string;
  name: string;
  description: string | null;
  problem: string | null;
  /** A workflow's. */
  inputs?: Record<string, WorkflowInput>;
}

export interface Approval {
  key: string;
  name: string;
  sentence: string;
  /** Passed back to `approve`, so that only what was shown is approved. */
  digest: string;
  /** Each covered file as it was last approved (null if never) and as it is now (null if deleted). */
  files: { path: string; before: string | null; after: string | null }[];
  secrets: string[];
  models: string[];
  hosts: string[];
  folders: string[];
  tools: string[];
}

export interface SaveRequest {
  /** `home`, or a workspace folder. */
  scope: string;
  /** Left out, a free id is made from the name. */
  id?: string;
  text: string;
  /** The text that this one replaces; left out for a new file. Any other on disk is a `conflict`. */
  replaces?: string;
  /** Workflows and agents to write with it, under the same rule. */
  library?: LibraryFile[];
}

export interface LibraryFile {
  kind: 'workflow' | 'agent';
  id: string;
  text: string;
  replaces?: string;
}

export interface FileCheck {
  file: string;
  problems: Problem[];
}

/** Each `ref` is a key, or an id that is unique among the scopes in view. */
export interface AutomationsApi {
  list(): Promise<AutomationRow[]>;
  /** `proposed` is the text of a change that waits for approval. */
  show(ref: string): Promise<AutomationRow & { text: string; proposed?: string }>;
  library(): Promise<LibraryRow[]>;
  next(ref: string, options: { after?: string; count: number }): Promise<string[]>;
  /** Checks `text` as if it were saved at `file`, with all that it names. No `text`: as it is on disk. */
  check(file: string, text?: string): Promise<FileCheck>;
  checkAll(): Promise<FileCheck[]>;
  /** Checks an unsaved automation, and whether the models, secrets, workflows and agents it names exist. */
  checkDraft(draft: { scope: string; text: string; library?: LibraryFile[] }): Promise<Problem[]>;
  setPaused(refs: string[], paused: boolean): Promise<void>;
  /** Removes the file, its history and its state. */
  delete(ref: string): Promise<void>;
  /** Writes and approves. Only for what the user has seen and asked for. */
  save(request: SaveRequest): Promise<AutomationRow>;
  /** For chat, MCP and import: a new file is written but does not run, and a change waits, until approved. */
  propose(request: SaveRequest): Promise<AutomationRow>;
  proposeDeletion(ref: string): Promise<AutomationRow>;
  /** Null if nothing waits. */
  approvalFor(ref: string): Promise<Approval | null>;
  approve(ref: string, digest: string): Promise<void>;
  /** Drops a proposed change or deletion. */
  reject(ref: string): Promise<void>;
}
