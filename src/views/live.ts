import * as vscode from 'vscode';
import type { AutomationRow } from '../schema/rpc/automations.ts';
import type { EngineStatus, Listener, Update } from '../schema/rpc/engine.ts';
import type { Entry, Run } from '../schema/run.ts';

/** This window's copy of what the engine shows, kept up to date by its updates. */
export class Live implements vscode.Disposable {
  /** By key. */
  readonly rows = new Map<string, AutomationRow>();
  /** Undefined while no engine is connected. */
  status: EngineStatus | undefined;
  private readonly updates = new vscode.EventEmitter<Update>();
  private readonly entries = new vscode.EventEmitter<{ runId: string; entries: Entry[] }>();
  private readonly connections = new vscode.EventEmitter<boolean>();
  readonly onUpdate = this.updates.event;
  /** For runs that this window follows. */
  readonly onEntries = this.entries.event;
  /** True for each new engine, which knows nothing of what was followed before; false when one goes. */
  readonly onConnection = this.connections.event;

  readonly listener: Listener = {
    updated: (update) => {
      for (const key of update.removed) this.rows.delete(key);
      for (const row of update.automations) this.rows.set(row.key, row);
      // Until the last part of a new engine's first update, the rows are incomplete.
      if (update.more) return;
      this.status = update.status;
      this.updates.fire(update);
    },
    entries: (runId, entries) => this.entries.fire({ runId, entries }),
  };

  /** The name of a run's automation, or its id where it has no file. */
  nameOf({ key, automation }: Pick<Run, 'key' | 'automation'>): string {
    return this.rows.get(key)?.name ?? automation.replace(/^\w+\//, '');
  }

  async connect(subscribe: () => Promise<void>): Promise<void> {
    this.rows.clear();
    await subscribe();
    this.connections.fire(true);
  }

  disconnected(): void {
    this.status = undefined;
    this.connections.fire(false);
  }

  dispose(): void {
    for (const emitter of [this.updates, this.entries, this.connections]) emitter.dispose();
  }
}
