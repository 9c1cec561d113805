import type { EventEmitter } from 'node:events';
import type { OwnerKind } from '../schema/rpc/engine.ts';
import type { EditorEvent } from '../schema/rpc/window.ts';
import type { Entry, Run } from '../schema/run.ts';
import type { Automations } from './automations.ts';
import type { Clock } from './clock.ts';
import type { Catalog } from './definitions/catalog.ts';
import type { ConfigFile } from './definitions/config-file.ts';
import type { Notices } from './notify/notices.ts';
import type { LoopCounts } from './queue/loops.ts';
import type { Queue } from './queue/queue.ts';
import type { RunErrorDetails } from './run-error.ts';
import type { Secrets } from './secrets/secrets.ts';
import type { Runs } from './store/runs.ts';
import type { Store } from './store/store.ts';
import type { Windows } from './windows.ts';

export interface EndedRun {
  run: Run;
  /** All of the result, or what is known of the failure. Secrets are masked. */
  result: Run['result'];
  failure?: RunErrorDetails;
  counts: LoopCounts;
  /** The keys of the workflows that it used. */
  workflows: string[];
}

export type EngineEvents = EventEmitter<{
  runChanged: [Run];
  /** A run that had started is over for good. Sent inside the transaction that says so. */
  runEnded: [EndedRun];
  entry: [runId: string, entry: Entry];
  historyChanged: [];
  /** These automations' rows need showing again; with no keys, all. */
  rowsChanged: [keys?: string[]];
  definitionsChanged: [];
  configChanged: [];
  /** A window came, went or changed. */
  windowsChanged: [];
  editorEvent: [EditorEvent];
  /** Undo has put these files back, which is no change for a folder watcher to act on. */
  filesRestored: [paths: string[]];
  log: [line: string];
}>;

/** The parts of one engine. */
export interface Services {
  home: string;
  owner: OwnerKind;
  env: NodeJS.ProcessEnv;
  /** Aborted when the engine stops. */
  signal: AbortSignal;
  clock: Clock;
  events: EngineEvents;
  store: Store;
  runs: Runs;
  config: ConfigFile;
  catalog: Catalog;
  secrets: Secrets;
  windows: Windows;
  notices: Notices;
  queue: Queue;
  automations: Automations;
  /** One of these per engine, made on first use. Its `close`, if it has one, is awaited when the engine stops. */
  shared<Part extends object>(kind: new (services: Services) => Part): Part;
  /** Logs a fault that has no run or row to show on. */
  report(error: unknown): void;
}
