/** Admission: repeat? filter? limit? Everything here runs inside one `store.write`. */
import { threadOf } from '../../schema/defaults.ts';
import type { Run, RunCause } from '../../schema/run.ts';
import { render, type Values } from '../../schema/template.ts';
import { zoneOf } from '../../schema/zoned-time.ts';
import { valuesFor } from '../actions/context.ts';
import { isoTime } from '../clock.ts';
import type { Plan } from '../definitions/plan.ts';
import { explainFailure, judgeAtOnce, type Judgement } from '../filters/conditions.ts';
import type { Mask } from '../secrets/mask.ts';
import type { Services } from '../services.ts';
import { packEvent } from '../store/event-json.ts';
import { isRepeat, rememberRepeatKey } from '../store/repeats.ts';
import type { Admission, TriggerEvent } from '../triggers/trigger.ts';
import { addToBatch } from './batch.ts';
import type { Job, Ticket } from './job.ts';
import { countOf, HELD, LOOP, startAfterLoop } from './loops.ts';
import { recordSkip, type Skip } from './skips.ts';

/** Where an event comes from, when that is not the automation's trigger. */
export interface Origin extends Partial<Omit<Ticket, 'counts'>> {
  cause: RunCause;
  thread?: string;
  retryOf?: string;
  /** It is a batch's own run, so it is not collected again. */
  ofBatch?: boolean;
}

/** An admission, with the record that it made. */
export type Admitted = Admission & { run?: Run };

const FROM_TRIGGER: Origin = { cause: 'trigger' };

export function admit(services: Services, plan: Plan, event: TriggerEvent, origin = FROM_TRIGGER): Admitted {
  const { store, clock } = services;
  const { key } = plan.automation;
  if (event.repeatKey === undefined) return admitNew(services, plan, event, origin);
  if (isRepeat(store, key, event.repeatKey)) return { outcome: 'repeat' };
  const admitted = admitNew(services, plan, event, origin);
  if (admitted.outcome !== 'full') rememberRepeatKey(store, key, event.repeatKey, clock.now());
  return admitted;
}

export function skipOccurrence(
  services: Services,
  key: string,
  skip: Skip,
  scheduledFor: number | undefined,
): void {
  recordSkip(
    services,
    { ...services.runs.blank(key, services.clock.now()), scheduled_for: isoOf(scheduledFor) },
    skip,
    '{}',
  );
}

const isoOf = (time: number | undefined): string | null => (time === undefined ? null : isoTime(time));

/** An event with no secret in it, as values and as it is stored. */
function masked(mask: Mask, event: TriggerEvent, fired_at: string): { values: Values; packed: string } {
  const given = { fired_at, ...event.values };
  const packed = packEvent(given, event.parsedText);
  const clean = mask.mayBeIn(packed) ? mask.json(event.values) : event.values;
  if (clean === event.values) return { values: given, packed };
  const values = { fired_at, ...clean };
  // Masking can leave a text that is no longer JSON.
  return { values, packed: packEvent(values) };
}

function admitNew(services: Services, plan: Plan, event: TriggerEvent, origin: Origin): Admitted {
  const { runs, queue, clock, secrets } = services;
  const { key, spec } = plan.automation;
  const { cause, thread, retryOf, ofBatch, ...ticketOfOrigin } = origin;
  const run = runs.blank(key, clock.now());
  run.cause = cause;
  run.scheduled_for = isoOf(event.scheduledFor);
  if (retryOf) run.retry_of = retryOf;
  run.thread = thread ?? (threadOf(spec) === 'keep' ? key : run.id);
  const { values, packed } = masked(secrets.mask, event, run.queued_at);

  // A batch's items were judged one by one as they came.
  const judgement = origin.judged || ofBatch ? undefined : judgeQuietly(services, plan, values);
  if (judgement?.outcome === 'fails') {
    const detail = explainFailure(judgement);
    const skip = { reason: 'filtered', detail, condition: judgement.verdicts.at(-1)?.condition ?? null };
    return {
      outcome: 'filtered',
      detail,
      run: recordSkip(services, run, skip, packed),
    };
  }
  if (spec.batch && cause === 'trigger' && !ofBatch && judgement) {
    // Its lists as `glob` narrowed them, without the values that every run has.
    const item = Object.fromEntries(Object.keys(values).map((name) => [name, judgement.values[name]]));
    return { outcome: addToBatch(services, plan.automation, item, event.counts) ? 'batched' : 'full' };
  }

  const ticket: Ticket = {
    ...ticketOfOrigin,
    counts: { ...event.counts, [key]: countOf(event.counts, key) + 1 },
  };
  if (spec.only_when.length === 0) ticket.judged = true;
  const job: Job = { run, ticket, event: values };
  if (cause === 'trigger') replaceOlder(services, plan, job, event.keepNewest);
  if (queue.waitingOf(key).length >= spec.queue.max_waiting) return { outcome: 'full' };
  if (event.counts) brakeLoop(services, plan, job);

  const { workflows, agents } = plan.uses;
  runs.add(job, packed, [
    ...workflows.map((used) => `workflow:${used}`),
    ...agents.map((used) => `agent:${used}`),
  ]);
  queue.add(job);
  return { outcome: 'queued', runId: run.id, run: job.run };
}

/** Undefined if a condition can't be evaluated: the run then starts, meets the same fault, and fails with it. */
function judgeQuietly(services: Services, plan: Plan, event: Values): Judgement | undefined {
  const { spec } = plan.automation;
  if (spec.only_when.length === 0) return { outcome: 'holds', verdicts: [], values: event };
  try {
    return judgeAtOnce(spec.only_when, valuesFor(plan, event, services), {
      now: services.clock.now(),
      zone: zoneOf(spec),
    });
  } catch {
    return undefined;
  }
}

function replaceOlder(services: Services, plan: Plan, job: Job, keepNewest: number | undefined): void {
  const { key, spec } = plan.automation;
  const keep = spec.queue.keep === 'latest' ? 1 : keepNewest;
  if (keep === undefined) return;
  const group = (job.ticket.group = spec.queue.key ? render(spec.queue.key, job.event!) : '');
  const older = services.queue
    .waitingOf(key)
    .filter(({ ticket, run }) => ticket.group === group && run.attempt === 1);
  for (const replaced of older.slice(0, Math.max(0, older.length - keep + 1))) {
    services.queue.skip(replaced, {
      reason: 'superseded',
      detail: 'A newer one came while it waited its turn',
    });
  }
}

function brakeLoop(services: Services, plan: Plan, { run, ticket }: Job): void {
  const { key, name } = plan.automation;
  const count = countOf(ticket.counts, key) - 1;
  const slowed = services.queue.waitingOf(key).filter((job) => job.run.reason === LOOP);
  for (const job of slowed) {
    if (countOf(job.ticket.counts, key) > count + 1) services.queue.release(job, ticket.counts);
  }
  ticket.notBefore = startAfterLoop(count, services.clock.now());
  if (ticket.notBefore === undefined) return;
  const cause = `its own runs, or runs that they set off, have set it off ${count} times in a row`;
  run.reason = LOOP;
  run.detail =
    ticket.notBefore === HELD
      ? `Held as a loop: ${cause}. An outside change or Run Now releases it`
      : `Slowed as a possible loop: ${cause}`;
  if (ticket.notBefore === HELD && !slowed.some((job) => job.ticket.notBefore === HELD)) {
    services.notices.post({ key, runId: run.id, level: 'warning', title: name, text: run.detail });
  }
}
