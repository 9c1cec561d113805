import type { Entry, Run } from '../run.ts';
import type { AuthoringApi } from './authoring.ts';
import type { AutomationRow, AutomationsApi } from './automations.ts';
import type { ModelsApi } from './models.ts';
import type { RunsApi } from './runs.ts';
import type { TransferApi } from './transfer.ts';
import type { WebhooksApi } from './webhooks.ts';
import type { EditorEvent, Presence, WindowApi } from './window.ts';

/** `brief` is a CLI command that found no engine: it starts no trigger, and executes only its own runs. */
export type OwnerKind = 'brief' | 'window' | 'server' | 'service';

export interface EngineStatus {
  version: string;
  owner: OwnerKind;
  pid: number;
  home: string;
  computer: string;
  /** Faults of the engine as a whole, such as a bad `config.yaml` or a full disk. */
  problems: string[];
  running: number;
  waiting: number;
  unread: number;
}

/** What changed since the last update. Updates come at most ten times a second. */
export interface Update {
  status: EngineStatus;
  automations: AutomationRow[];
  /** Keys. */
  removed: string[];
  /** Runs that changed, oldest first. In a flood, only the newest 50 unless all were asked for. */
  runs: Run[];
  /** Runs were deleted or marked read in bulk, or some were left out of `runs`. */
  historyChanged: boolean;
  libraryChanged: boolean;
  /** Many rows come in parts, and this is not the last. */
  more?: boolean;
  /** Lines for the output channel. */
  log: string[];
}

export interface Subscription {
  /** Every run that changes, also in a flood. */
  allRuns?: boolean;
  /** Only the rows that have a problem, or have just lost one. */
  onlyProblems?: boolean;
}

export interface SessionApi {
  status(): Promise<EngineStatus>;
  /** Resolves once the folders' definitions are read. */
  present(presence: Presence): Promise<void>;
  /** Starts updates to this client. Every row has been sent when this resolves. */
  subscribe(options?: Subscription): Promise<void>;
  editorEvent(event: EditorEvent): Promise<void>;
  progress(callId: string, text: string): Promise<void>;
}

export interface SecretsApi {
  /** Names only, each with where it would be read from. */
  listSecrets(): Promise<{ name: string; source: 'environment' | 'editor' | 'file' }[]>;
  /** Writes the owner-only file; null removes. An agent's own secret is named `AGENT/NAME`. */
  setSecret(name: string, value: string | null): Promise<void>;
  /** A window's SecretStorage changed. */
  secretsChanged(): Promise<void>;
  windowNeeds(): Promise<WindowNeeds>;
  /** Copies these from the editor or the environment. Gives those that were out of reach. */
  copySecretsToFile(names: string[]): Promise<string[]>;
}

/** What a service would lack: automations that need a window, and secrets in use that the file does not hold. */
export interface WindowNeeds {
  automations: { key: string; name: string; why: string }[];
  secrets: string[];
}

export type EngineApi = SessionApi &
  AutomationsApi &
  RunsApi &
  SecretsApi &
  WebhooksApi &
  ModelsApi &
  AuthoringApi &
  TransferApi;

export interface Listener {
  updated(update: Update): void;
  entries(runId: string, entries: Entry[]): void;
}

/** What the engine can call on a client. Only windows have the `WindowApi` part. */
export type ClientApi = Listener & WindowApi;
