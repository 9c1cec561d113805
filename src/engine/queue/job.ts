import type { Automation } from '../../schema/files/automation.ts';
import type { Run } from '../../schema/run.ts';
import type { Values } from '../../schema/template.ts';
import type { DefinitionFile } from '../definitions/shelves.ts';
import type { LoopCounts } from './loops.ts';

/** What the queue keeps about a run until it is over. It is stored, so its shape is part of the store's format. */
export interface Ticket {
  counts: LoopCounts;
  /** It does not start before this time. */
  notBefore?: number;
  /** Its Only When conditions are known to hold. */
  judged?: boolean;
  /** Something may have happened that must not happen twice. */
  effects?: boolean;
  /** Its definition says `retry: { interrupted: true }`; up to this many attempts. */
  resumable?: number;
  /** Waiting runs of one group replace each other. */
  group?: string;
  reply?: string;
  /** Its definition, where no file holds one: a test run, a workflow run by hand, or a notice to carry. */
  draft?: { spec: Automation; library?: DefinitionFile[] };
}

export interface Job {
  run: Run;
  ticket: Ticket;
  /** Held only between admission and an immediate start; otherwise read from the store. */
  event?: Values;
}
