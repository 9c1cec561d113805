import * as vscode from 'vscode';
import type { AutomationRow } from '../schema/rpc/automations.ts';
import type { EngineStatus, Listener, Update } from '../schema/rpc/engine.ts';
import type { Run } from '../schema/run.ts';

/** This window's copy of what the engine shows, kept up to date by its updates. */
export class Live implements vscode.Disposable {
  /** By key. */
  readonly rows = new Map<string, AutomationRow>();
  /** Undefined while no engine is connected. */
  status: EngineStatus | undefined;
  private readonly updates = new vscode.EventEmitter<Update>();
  private readonly connections = new vscode.EventEmitter<boolean>();
  readonly onUpdate = this.updates.event;
  /** True for each new engine; false when one goes. */
  readonly onConnection = this.connections.event;

  readonly listener: Pick<Listener, 'updated'> = {
    updated: (update) => {
      for (const key of update.removed) this.rows.delete(key);
      for (const row of update.automations) this.rows.set(row.key, row);
      // Until the last part of a new engine's first update, the rows are incomplete.
      if (update.more) return;
      this.status = update.status;
      this.updates.fire(update);
    },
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
    for (const emitter of [this.updates, this.connections]) emitter.dispose();
  }
}
