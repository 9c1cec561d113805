import { messageOf } from '../../schema/errors.ts';
import { triggerKindOf } from '../../schema/kinds.ts';
import type { Plan } from '../definitions/plan.ts';
import { admit, skipOccurrence } from '../queue/admit.ts';
import { keepClosingBatches } from '../queue/batch.ts';
import type { Services } from '../services.ts';
import { loadTrigger } from './registry.ts';
import type { Intake, StoredContext, Trigger, TriggerContext, TriggerStatus } from './trigger.ts';

/** `plan` is read at each event, because the workflows and agents in it can change under a running trigger. */
export function intakeOf(services: Services, plan: () => Plan, accepting: () => boolean): Intake {
  return {
    emit: (event) => (accepting() ? admit(services, plan(), event) : { outcome: 'off' }),
    skip: (reason, detail, { count = 1, scheduledFor } = {}) =>
      skipOccurrence(services, plan().automation.key, { reason, detail, count }, scheduledFor),
  };
}

type Occasion = Pick<TriggerContext, 'news' | 'withScope'>;

/** One life of an automation's trigger, from one edit, pause or resume to the next. */
export class RunningTrigger {
  status: TriggerStatus = {};
  /** Resolves once it has started, or has failed to. */
  readonly started: Promise<void>;
  private readonly controller = new AbortController();
  private trigger: Trigger | undefined;

  /** It starts after `predecessor` has closed, so two never share the state. */
  constructor(
    private readonly stored: StoredContext,
    private readonly plan: () => Plan,
    occasion: Occasion,
    predecessor: Promise<void> | undefined,
  ) {
    this.started = this.start(occasion, predecessor).catch((error: unknown) =>
      this.setStatus({ problem: messageOf(error) }),
    );
  }

  runEnded(): void {
    // The trigger may write, and must not do so inside the transaction of the run that ended.
    if (this.trigger?.runEnded)
      queueMicrotask(() => this.controller.signal.aborted || this.trigger?.runEnded?.());
  }

  async stop(): Promise<void> {
    this.controller.abort();
    await this.started;
    await this.trigger?.closed?.().catch(this.stored.services.report);
  }

  private async start(occasion: Occasion, predecessor: Promise<void> | undefined): Promise<void> {
    const { services, automation, on } = this.stored;
    const kind = triggerKindOf(automation.spec.when)!;
    const [module] = await Promise.all([loadTrigger(kind), predecessor]);
    const { signal } = this.controller;
    if (signal.aborted || !(on || module.listensWhileOff)) return;
    const intake = intakeOf(services, this.plan, () => on);
    const context: TriggerContext = {
      ...this.stored,
      signal,
      ...occasion,
      commit: (work) =>
        signal.aborted ? Promise.reject(signal.reason) : services.store.write(() => work(intake)),
      setStatus: (status) => this.setStatus(status),
      isBusy: () => services.queue.isBusy(automation.key),
    };
    if (automation.spec.batch && on) {
      keepClosingBatches(context, (event) =>
        admit(services, this.plan(), event, { cause: 'trigger', ofBatch: true }),
      );
    }
    this.trigger = await module.start(automation.spec.when[kind], context);
  }

  private setStatus(status: TriggerStatus): void {
    const { services, automation } = this.stored;
    if (status.text === this.status.text && status.problem === this.status.problem) return;
    const { mask } = services.secrets;
    this.status = mask.json({ ...status });
    services.events.emit('rowsChanged', [automation.key]);
  }
}
