/**
 * The store is the queue; this is its mirror in memory. Each automation has a lane of waiting runs,
 * and a run leaves it in the transaction that marks it running, so its action starts only once that is
 * on disk. After a rollback the lanes are read from the store again.
 */
import { printValue } from '../../schema/template.ts';
import { SECOND } from '../../schema/units.ts';
import type { Plan } from '../definitions/plan.ts';
import { RunError } from '../run-error.ts';
import type { Services } from '../services.ts';
import { Attempt } from './attempt.ts';
import { conclude, storeSkipped } from './conclude.ts';
import { execute, type Ending } from './execute.ts';
import type { Job } from './job.ts';
import { Lane } from './lane.ts';
import { RecentRuns, type LoopCounts } from './loops.ts';
import { asSkipped, type Skip } from './skips.ts';
import { Slots } from './slots.ts';
import { lateness, markRunning, onlyPassesOn } from './starting.ts';

const STORE_RETRY = SECOND;

export class Queue {
  readonly recent: RecentRuns;
  private readonly lanes = new Map<string, Lane>();
  /** Lanes that may be able to start a run once a slot is free, longest waiting first. */
  private readonly contending = new Set<Lane>();
  /** By run id, until the attempt's ending is stored. */
  private readonly attempts = new Map<string, { attempt: Attempt; done: Promise<void> }>();
  private readonly slots: Slots;
  /** Runs numbered below this are left to a lasting engine. */
  private firstOwn = 0;
  private mode: 'opening' | 'open' | 'resting' | 'closed' = 'opening';

  constructor(private readonly services: Services) {
    this.recent = new RecentRuns(() => services.clock.now());
    this.slots = new Slots(services.config);
    services.store.on('rolledBack', () => this.rest());
    services.events.on('configChanged', () => this.dispatchAll());
    this.load();
  }

  open(): void {
    this.load();
    if (this.services.owner === 'brief') this.firstOwn = this.services.runs.nextNumber;
    this.mode = 'open';
    this.dispatchAll();
  }

  /** Ends running actions and leaves their records as they are, for the next engine to settle. */
  async close(): Promise<void> {
    this.mode = 'closed';
    for (const lane of this.lanes.values()) lane.cancelAlarm();
    const all = [...this.attempts.values()];
    for (const { attempt } of all) attempt.abort(new RunError('interrupted', 'The engine is stopping'));
    await Promise.all(all.map(({ done }) => done));
  }

  waitingOf(key: string): readonly Job[] {
    return this.lanes.get(key)?.waiting ?? [];
  }

  activeOf(key: string): Attempt[] {
    return [...(this.lanes.get(key)?.active ?? [])];
  }

  keys(): string[] {
    return [...this.lanes.keys()];
  }

  attemptOf(runId: string): Attempt | undefined {
    return this.attempts.get(runId)?.attempt;
  }

  isBusy(key: string): boolean {
    return this.lanes.get(key)?.busy ?? false;
  }

  /** Nothing runs, and a brief engine has none of its own runs left. */
  get idle(): boolean {
    const ownWaiting =
      this.firstOwn > 0 &&
      [...this.lanes.values()].some(({ waiting }) => waiting.some(({ run }) => run.number >= this.firstOwn));
    const stepped = (attempt: Attempt): boolean => this.firstOwn === 0 && attempt.job.run.status === 'queued';
    return !ownWaiting && [...this.attempts.values()].every(({ attempt }) => stepped(attempt));
  }

  /** For a job that was just stored, in the same transaction. */
  add(job: Job): void {
    const lane = this.laneOf(job.run.key);
    lane.waiting.push(job);
    this.dispatch(lane);
    if (!this.attempts.has(job.run.id)) job.event = undefined;
  }

  /** Inside `store.write`: ends a waiting run without starting it. */
  skip(job: Job, skip: Skip, status: 'skipped' | 'stopped' = 'skipped'): void {
    this.laneOf(job.run.key).remove(job);
    const run = asSkipped(job.run, skip, this.services.clock.now());
    if (status === 'skipped') storeSkipped(this.services, run, this.services.automations.planOf(job));
    else this.services.runs.update({ ...run, status, notify_reason: 'A stopped run sends no notice' });
  }

  /** Inside `store.write`: lets a delayed or held run start, under new loop counts. */
  release(job: Job, counts: LoopCounts): void {
    job.run = { ...job.run, reason: null, detail: null };
    job.ticket = { ...job.ticket, counts: { ...counts }, notBefore: undefined };
    this.services.runs.update(job.run, job.ticket);
    this.dispatch(this.laneOf(job.run.key));
  }

  /** Resolves once the attempt's ending is stored. */
  async abort(attempt: Attempt, error: RunError): Promise<void> {
    attempt.abort(error);
    await this.attempts.get(attempt.id)?.done;
  }

  stepAside(attempt: Attempt): void {
    this.slots.free(attempt);
    this.recent.left(attempt.job.ticket.counts);
    this.dispatchContending();
  }

  async stepBack(attempt: Attempt): Promise<void> {
    await this.slots.takeWhenFree(attempt, attempt.plan.automation.spec.queue.name, attempt.signal);
    this.recent.began(attempt.job.ticket.counts);
  }

  /** After anything that may let a waiting run start. */
  dispatchAll(): void {
    for (const lane of this.lanes.values()) this.dispatch(lane);
  }

  private laneOf(key: string): Lane {
    let lane = this.lanes.get(key);
    if (!lane) this.lanes.set(key, (lane = new Lane(key, this.services.clock, (due) => this.dispatch(due))));
    return lane;
  }

  private load(): void {
    for (const lane of this.lanes.values()) lane.waiting = [];
    for (const job of this.services.runs.unfinished()) {
      if (job.run.status === 'queued' && !this.attempts.has(job.run.id))
        this.laneOf(job.run.key).waiting.push(job);
    }
  }

  /** The store failed a write. Trying again at once would only spin. */
  private rest(): void {
    this.load();
    if (this.mode !== 'open') return;
    this.mode = 'resting';
    this.services.clock.after(STORE_RETRY, () => {
      if (this.mode !== 'resting') return;
      this.mode = 'open';
      this.load();
      this.dispatchAll();
    });
  }

  private dispatchContending(): void {
    for (const lane of Array.from(this.contending)) this.dispatch(lane);
  }

  private dispatch(lane: Lane): void {
    while (this.mode === 'open' && this.services.store.writable) {
      const job = lane.nextDue(this.firstOwn);
      const plan = job && this.services.automations.planOf(job);
      if (!job || !plan || (lane.active.size > 0 && !plan.automation.spec.queue.overlap)) break;
      if (this.slots.isFull(plan.automation.spec.queue.name)) return void this.contending.add(lane);
      this.contending.delete(lane);
      const skip =
        this.services.automations.objectionTo(job) ?? lateness(job, plan, this.services.clock.now());
      if (skip) this.services.store.writeSoon(() => this.skip(job, skip));
      else if (onlyPassesOn(job, plan)) this.passOn(lane, job, plan);
      else this.start(lane, job, plan);
    }
    this.contending.delete(lane);
  }

  /** With no action to wait for, a run starts and ends in the transaction that accepts it. */
  private passOn(lane: Lane, job: Job, plan: Plan): void {
    const { clock, automations } = this.services;
    lane.remove(job);
    markRunning(job, plan, clock.now());
    const outcome = { result: printValue(job.event!.text) };
    conclude(this.services, new Attempt(this.services, job, plan), { outcome });
    automations.runEnded(lane.key);
  }

  private start(lane: Lane, job: Job, plan: Plan): void {
    const { store, runs, clock } = this.services;
    const attempt = new Attempt(this.services, job, plan);
    lane.remove(job);
    lane.active.add(attempt);
    this.slots.take(attempt, plan.automation.spec.queue.name);
    this.recent.began(job.ticket.counts);
    markRunning(job, plan, clock.now());
    const done = store
      .write(() => runs.update(job.run, job.ticket))
      .then(
        async () => this.finish(lane, attempt, await execute(this.services, attempt)),
        () => this.leave(lane, attempt),
      )
      .finally(() => {
        if (this.attemptOf(attempt.id) === attempt) this.attempts.delete(attempt.id);
      });
    this.attempts.set(attempt.id, { attempt, done });
  }

  private leave(lane: Lane, attempt: Attempt): void {
    lane.active.delete(attempt);
    this.slots.free(attempt);
    this.recent.left(attempt.job.ticket.counts);
  }

  /** An ending is kept in memory until the store takes it, so a full disk loses no result. */
  private async finish(lane: Lane, attempt: Attempt, ending: Ending): Promise<void> {
    const { store, clock, automations, report } = this.services;
    if (this.mode === 'closed' && ending.error) return attempt.transcript.suspend();
    for (let tries = 1; store.writable; tries++) {
      try {
        return await store.write(() => {
          const again = conclude(this.services, attempt, ending);
          this.leave(lane, attempt);
          if (again) lane.waiting.unshift(again);
          this.dispatchContending();
          this.dispatch(lane);
          automations.runEnded(lane.key);
        });
      } catch (error) {
        if (tries === 1) report(error);
        if (this.mode === 'closed') return;
        await new Promise<void>((resolve) => clock.after(STORE_RETRY, resolve));
      }
    }
  }
}
