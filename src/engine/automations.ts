import { randomUUID } from 'node:crypto';
import { splitKey } from '../schema/identity.ts';
import { scriptPathsOf } from './definitions/covered-files.ts';
import { Plan } from './definitions/plan.ts';
import { ManagedAutomation } from './managed-automation.ts';
import type { Job, Ticket } from './queue/job.ts';
import { announceInterrupted } from './queue/recover.ts';
import type { Skip } from './queue/skips.ts';
import type { Services } from './services.ts';
import { ENGINE, State } from './store/state.ts';

/** Keeps one `ManagedAutomation` for each automation file in the catalog. */
export class Automations {
  /** Names the time from the first window or service starting until the last one is gone. */
  readonly sitting: string;
  private openScopes = new Set<string>();
  private readonly managed = new Map<string, ManagedAutomation>();
  private readonly draftPlans = new WeakMap<NonNullable<Ticket['draft']>, Plan>();

  /** `tookOver`: a lasting engine had the home just before this one. */
  constructor(
    private readonly services: Services,
    tookOver: boolean,
  ) {
    const state = new State(services.store, ENGINE, 'engine');
    this.sitting = (tookOver ? state.get<string>('sitting') : undefined) ?? randomUUID();
    if (services.owner !== 'brief') services.store.writeSoon(() => state.set('sitting', this.sitting));
  }

  all(): ManagedAutomation[] {
    return [...this.managed.values()];
  }

  get(key: string): ManagedAutomation | undefined {
    return this.managed.get(key);
  }

  /** By key or by id. Throws a `UserError` if there is none, or more than one. */
  find(ref: string): ManagedAutomation {
    return this.managed.get(this.services.catalog.find('automation', ref).key)!;
  }

  /** After the files, or anyone's hold on a workspace, may have changed. */
  reconcile(): void {
    const { catalog, events, queue, signal, owner } = this.services;
    if (signal.aborted) return;
    const changed: string[] = [];
    for (const [key, automation] of this.managed) {
      if (catalog.shelves.file('automation', key)) continue;
      void automation.stopTrigger();
      // A closed workspace's runs wait for it to open again.
      if (catalog.has(automation.source.scope))
        automation.dropWaiting('removed', 'Its file was removed while this run waited');
      this.managed.delete(key);
      changed.push(key);
    }
    for (const source of catalog.shelves.all('automation')) {
      const known = this.managed.get(source.key);
      const automation = known ?? new ManagedAutomation(this.services, source);
      this.managed.set(source.key, automation);
      if (automation.update(source, !this.openScopes.has(source.scope)) || !known) changed.push(source.key);
    }
    this.openScopes = new Set(catalog.openScopes);
    if (changed.length > 0) events.emit('rowsChanged', changed);
    queue.dispatchAll();
    if (owner !== 'brief')
      void this.triggersStarted().then(() => signal.aborted || announceInterrupted(this.services));
  }

  /** After these were approved, paused or resumed. */
  refresh(chosen: ManagedAutomation[]): void {
    const { events, queue, signal } = this.services;
    if (signal.aborted) return;
    // One that was removed meanwhile must not start its trigger again.
    const present = chosen.filter((automation) => this.get(automation.source.key) === automation);
    for (const automation of present) automation.update(automation.source, false);
    events.emit(
      'rowsChanged',
      present.map(({ source }) => source.key),
    );
    queue.dispatchAll();
  }

  async triggersStarted(): Promise<void> {
    await Promise.all(this.all().map(({ trigger }) => trigger?.started));
  }

  async setPaused(keys: string[], paused: boolean): Promise<void> {
    const chosen = keys.flatMap((key) => this.managed.get(key) ?? []);
    await this.services.store.write(() => chosen.forEach((automation) => automation.setPaused(paused)));
    for (const automation of chosen) automation.rereadPaused();
    this.refresh(chosen);
    // What happens once the user is answered must not count as part of a resumed trigger's baseline.
    await Promise.all(chosen.map(({ trigger }) => trigger?.started));
    // What the pause set off, such as skipping waiting runs, is stored before the user is answered.
    await this.services.store.synced();
  }

  /** Undefined while the run must wait: its file is broken, or its workspace is not open. */
  planOf({ run, ticket }: Job): Plan | undefined {
    const { catalog } = this.services;
    const { scope } = splitKey(run.key);
    if (!catalog.has(scope) || (run.cause === 'trigger' && !catalog.isOpen(scope))) return undefined;
    return ticket.draft ? this.planOfDraft(run.key, ticket.draft) : this.managed.get(run.key)?.plan;
  }

  planOfDraft(key: string, draft: NonNullable<Ticket['draft']>): Plan {
    if (!this.draftPlans.has(draft)) {
      const { scope, id } = splitKey(key);
      const automation = { key, scope, id, name: draft.spec.name ?? id, file: '', spec: draft.spec };
      this.draftPlans.set(
        draft,
        new Plan(automation, this.services.catalog.shelves.with(draft.library ?? [])),
      );
    }
    return this.draftPlans.get(draft)!;
  }

  /** Trust and approval are checked again at each start. */
  objectionTo({ run, ticket }: Job): Skip | undefined {
    if (!this.services.catalog.isTrusted(splitKey(run.key).scope)) {
      return { reason: 'needs_approval', detail: 'Its workspace is not trusted' };
    }
    if (ticket.draft || this.managed.get(run.key)?.checkApproval()) return undefined;
    this.services.events.emit('rowsChanged', [run.key]);
    queueMicrotask(() => this.reconcile());
    return { reason: 'needs_approval', detail: 'It, or a file that it runs, changed after it was approved' };
  }

  runEnded(key: string): void {
    this.managed.get(key)?.trigger?.runEnded();
  }

  /** The scripts that approvals in this scope cover, so that they can be watched. */
  coveredFiles(scope: string): string[] {
    return this.all().flatMap(({ plan }) => (plan?.automation.scope === scope ? scriptPathsOf(plan) : []));
  }

  async close(): Promise<void> {
    await Promise.all(this.all().map((automation) => automation.stopTrigger()));
  }
}
