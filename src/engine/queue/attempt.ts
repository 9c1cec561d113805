import { timeoutOf } from '../../schema/defaults.ts';
import type { Entry, Run, RunCause } from '../../schema/run.ts';
import { formatDuration, SECOND } from '../../schema/units.ts';
import type { Need, RunHandle } from '../actions/action.ts';
import { isoTime, type Cancel } from '../clock.ts';
import type { Plan } from '../definitions/plan.ts';
import { RunError } from '../run-error.ts';
import type { Services } from '../services.ts';
import type { Job } from './job.ts';
import { Transcript } from './transcript.ts';

const LOOK_AGAIN = SECOND;

/** One try at a run, from taking a slot to its outcome: its deadline, its transcript and its waits. */
export class Attempt implements RunHandle {
  readonly id: string;
  readonly cause: RunCause;
  readonly attempt: number;
  readonly thread: string;
  readonly reply: string | undefined;
  readonly usage: RunHandle['usage'];
  readonly transcript: Transcript;
  /** Whether an effect has really begun. The ticket may say so sooner, to save a write. */
  hadEffects: boolean;
  private readonly controller = new AbortController();
  private timeLeft: number;
  private deadline: { setAt: number; cancel: Cancel } | undefined;

  constructor(
    private readonly services: Services,
    readonly job: Job,
    readonly plan: Plan,
  ) {
    ({ id: this.id, cause: this.cause, attempt: this.attempt, thread: this.thread } = job.run);
    this.reply = job.ticket.reply;
    this.usage = { model: job.run.model ?? undefined, tokens: job.run.tokens ?? 0 };
    this.hadEffects = job.ticket.effects ?? false;
    this.transcript = new Transcript(services, job.run);
    this.timeLeft = timeoutOf(plan.automation.spec);
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  abort(error: RunError): void {
    this.controller.abort(error);
  }

  startClock(): void {
    const { clock } = this.services;
    const cancel = clock.after(this.timeLeft, () => {
      this.abort(
        new RunError(
          'timeout',
          `It did not finish within ${formatDuration(timeoutOf(this.plan.automation.spec))}`,
        ),
      );
    });
    this.deadline = { setAt: clock.now(), cancel };
  }

  stopClock(): void {
    if (!this.deadline) return;
    this.deadline.cancel();
    this.timeLeft -= Math.min(this.timeLeft, Math.max(0, this.services.clock.now() - this.deadline.setAt));
    this.deadline = undefined;
  }

  earlier(): Entry[] {
    const { runs } = this.services;
    const chain = this.attempt > 1 ? [this.job.run] : [];
    let run: Run | undefined = this.job.run;
    while ((run = run.retry_of === undefined ? undefined : runs.get(run.retry_of))) chain.unshift(run);
    return chain.flatMap((earlier) => runs.parts.entries(earlier));
  }

  folder(): string {
    return this.services.runs.parts.folder(this.id);
  }

  async beginEffect(): Promise<void> {
    this.signal.throwIfAborted();
    // Before the first effect, the transcript holds nothing that a retry or Undo would need.
    if (this.hadEffects || !this.job.ticket.effects) this.transcript.sync();
    if (!this.job.ticket.effects) await this.store({}, true);
    this.signal.throwIfAborted();
    this.hadEffects = true;
  }

  async waitFor<Found>(need: Need<Found>, signal: AbortSignal): Promise<Found> {
    const { queue, clock } = this.services;
    let found = await need.find();
    if (found !== undefined) return found;
    this.stopClock();
    this.transcript.add({ type: 'note', text: `Waiting: ${need.detail}` });
    await this.store(
      { status: this.hadEffects ? 'running' : 'queued', reason: need.reason, detail: need.detail },
      this.hadEffects,
    );
    queue.stepAside(this);
    let impatient = false;
    const cancel =
      need.patience === undefined ? undefined : clock.after(need.patience, () => (impatient = true));
    try {
      while (found === undefined) {
        if (impatient)
          throw new RunError(
            need.reason,
            `${need.detail}. It gave up after ${formatDuration(need.patience!)}`,
          );
        await this.untilWorthAnotherLook(signal);
        found = await need.find();
      }
    } finally {
      cancel?.();
      await queue.stepBack(this);
      this.startClock();
    }
    const started_at = this.hadEffects || this.attempt > 1 ? this.job.run.started_at : isoTime(clock.now());
    await this.store({ status: 'running', reason: null, detail: null, started_at }, this.hadEffects);
    return found;
  }

  private async untilWorthAnotherLook(signal: AbortSignal): Promise<void> {
    const { clock, events } = this.services;
    const changed = new AbortController();
    const wake = (): void => changed.abort();
    signal.throwIfAborted();
    signal.addEventListener('abort', wake);
    events.on('windowsChanged', wake);
    await clock.sleep(LOOK_AGAIN, changed.signal).catch(() => undefined);
    events.off('windowsChanged', wake);
    signal.removeEventListener('abort', wake);
    signal.throwIfAborted();
  }

  private async store(changes: Partial<Run>, effects: boolean): Promise<void> {
    const run = { ...this.job.run, ...changes };
    const ticket = { ...this.job.ticket, effects };
    await this.services.store.write(() => this.services.runs.update(run, ticket));
    Object.assign(this.job, { run, ticket });
  }
}
