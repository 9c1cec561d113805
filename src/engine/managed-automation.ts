import { summarise } from '../schema/problem.ts';
import { Approvals } from './definitions/approvals.ts';
import { coveredBy, type Covered } from './definitions/covered-files.ts';
import { Plan } from './definitions/plan.ts';
import { definitionOf, type DefinitionFile } from './definitions/shelves.ts';
import { hashOf } from './disk.ts';
import { RunError } from './run-error.ts';
import type { Services } from './services.ts';
import { State } from './store/state.ts';
import { RunningTrigger } from './triggers/running-trigger.ts';
import type { StoredContext, TriggerContext } from './triggers/trigger.ts';

/** What was last seen of an automation, so that an edit or a resume is noticed also across a restart. */
interface Activation {
  on: boolean;
  since: number;
  content: string;
  when: string;
  /** What has happened to it that no trigger has been told yet. */
  news?: TriggerContext['news'];
}

export const NEEDS_APPROVAL = 'It waits for your approval';

/** One automation file in a live engine: whether it may run, and its trigger. */
export class ManagedAutomation {
  /** Undefined while the file is broken. */
  plan: Plan | undefined;
  paused = false;
  approved = true;
  trigger: RunningTrigger | undefined;
  readonly approvals: Approvals;
  private readonly state: State;
  private activation: Activation | undefined;
  /** What the running trigger was started for. */
  private triggerSignature: string | undefined;
  private lastBlocker: string | undefined;
  private lastStopped: Promise<void> | undefined;

  constructor(
    private readonly services: Services,
    public source: DefinitionFile<'automation'>,
  ) {
    this.approvals = new Approvals(services.store, source.key);
    this.state = new State(services.store, source.key, 'automation');
    this.activation = this.state.getCommon<Activation>('activation');
    this.paused = this.state.getCommon('paused') === true;
  }

  get on(): boolean {
    return !this.paused && this.source.checked.value?.enabled !== false;
  }

  get since(): number {
    return this.activation?.since ?? this.services.clock.now();
  }

  /** Why it can't run at all, not even by hand. */
  get blocker(): string | undefined {
    const { store, catalog } = this.services;
    if (this.source.checked.problems) return summarise(this.source.checked.problems);
    if (!store.writable) return store.problem;
    if (!catalog.isTrusted(this.source.scope)) return 'Its workspace is not trusted';
    return this.approved ? undefined : NEEDS_APPROVAL;
  }

  get covered(): Covered {
    return this.plan ? coveredBy(this.plan, this.source.text) : { [this.source.file]: this.source.text };
  }

  /** Only while it has a plan. */
  get storedContext(): StoredContext {
    const { services, on, since } = this;
    return {
      services,
      automation: this.plan!.automation,
      state: new State(services.store, this.source.key, 'trigger'),
      on,
      since,
    };
  }

  /** Reads its scripts again, since they can change at any time. */
  checkApproval(): boolean {
    return (this.approved = !this.approvals.required || this.approvals.covers(this.covered));
  }

  /** Inside `store.write`. */
  setPaused(paused: boolean): void {
    this.state.set('paused', paused);
  }

  rereadPaused(): void {
    this.paused = this.state.getCommon('paused') === true;
  }

  /** Brings it in line with its file and its state. Gives whether its row may have changed. */
  update(source: DefinitionFile<'automation'>, withScope: boolean): boolean {
    const { catalog, owner } = this.services;
    const before = { plan: this.plan, blocker: this.lastBlocker, activation: this.activation };
    this.source = source;
    if (this.plan?.shelves !== catalog.shelves) {
      const automation = definitionOf(source);
      this.plan = automation && new Plan(automation, catalog.shelves);
    }
    this.checkApproval();
    const blocker = (this.lastBlocker = this.blocker);
    if (!blocker) this.activate();
    const live = !blocker && owner !== 'brief' && catalog.isOpen(source.scope);
    const signature = live ? `${source.hash} ${this.on} ${this.since}` : undefined;
    if (signature !== this.triggerSignature) {
      void this.stopTrigger();
      this.triggerSignature = signature;
      if (live) this.startTrigger(withScope);
    }
    return this.plan !== before.plan || blocker !== before.blocker || this.activation !== before.activation;
  }

  stopTrigger(): Promise<void> | undefined {
    this.lastStopped = this.trigger?.stop() ?? this.lastStopped;
    this.trigger = this.triggerSignature = undefined;
    return this.lastStopped;
  }

  /** Ends the runs that have not started their work. */
  dropWaiting(reason: string, detail: string): void {
    const { store, queue } = this.services;
    const { key } = this.source;
    store.writeSoon(() =>
      queue
        .waitingOf(key)
        .slice()
        .forEach((job) => queue.skip(job, { reason, detail })),
    );
    for (const attempt of queue.activeOf(key)) {
      if (attempt.job.run.status === 'queued')
        attempt.abort(new RunError(reason, detail, { status: 'skipped' }));
    }
  }

  private activate(): void {
    const { on, activation: last } = this;
    const content = this.source.hash;
    if (last?.on === on && last.content === content) return;
    const when = hashOf(JSON.stringify(this.plan!.automation.spec.when));
    const turnedOn = last !== undefined && on && !last.on;
    const since = !last || turnedOn || last.when !== when ? this.services.clock.now() : last.since;
    const news = turnedOn ? 'enabled' : last ? (last.news ?? 'changed') : 'created';
    this.setActivation({ on, since, content, when, news: on ? news : undefined });
    if (last?.on && !on) this.dropWaiting('paused', 'The automation was turned off while this run waited');
  }

  private setActivation(activation: Activation): void {
    this.activation = activation;
    this.services.store.writeSoon(() => this.state.set('activation', activation));
  }

  private startTrigger(withScope: boolean): void {
    const { news, ...activation } = this.activation!;
    if (news) this.setActivation(activation);
    const firstPlan = this.plan!;
    this.trigger = new RunningTrigger(
      this.storedContext,
      () => this.plan ?? firstPlan,
      { news, withScope },
      this.lastStopped,
    );
  }
}
