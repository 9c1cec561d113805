/** Runs that a person asks for, as opposed to a trigger. */
import { UserError } from '../../schema/errors.ts';
import type { Automation } from '../../schema/files/automation.ts';
import { keyOf, splitKey } from '../../schema/identity.ts';
import { mapStrings, type Json, type JsonObject } from '../../schema/json.ts';
import { triggerKindOf } from '../../schema/kinds.ts';
import { isOver, type Run } from '../../schema/run.ts';
import type { Values } from '../../schema/template.ts';
import type { Plan } from '../definitions/plan.ts';
import type { ManagedAutomation } from '../managed-automation.ts';
import type { Services } from '../services.ts';
import { loadTrigger } from '../triggers/registry.ts';
import { intakeOf } from '../triggers/running-trigger.ts';
import { admit, type Admitted, type Origin } from './admit.ts';
import { closeBatch } from './batch.ts';
import type { Ticket } from './job.ts';
import { LOOP } from './loops.ts';

const WORKFLOW_PREFIX = 'workflows/';

function runnablePlan(automation: ManagedAutomation): Plan {
  automation.checkApproval();
  if (automation.blocker)
    throw new UserError(`${automation.source.id} can't run. ${automation.blocker.replace(/^line/, 'Line')}`);
  return automation.plan!;
}

function recordOf({ run }: Admitted): Run {
  if (!run) throw new UserError('Its queue is full. Stop some of its runs, or raise queue.max_waiting');
  return run;
}

export async function runNow(services: Services, automation: ManagedAutomation): Promise<Run> {
  const { store, queue, owner } = services;
  const { when } = runnablePlan(automation).automation.spec;
  const kind = triggerKindOf(when)!;
  const module = await loadTrigger(kind);
  const plan = runnablePlan(automation);
  const { key } = plan.automation;
  return store.write(() => {
    const due = queue
      .waitingOf(key)
      .filter(({ run }) => run.reason === LOOP || (run.scheduled_for !== null && run.attempt === 1));
    if (due[0] && owner !== 'brief') {
      for (const job of due) queue.release(job, { [key]: 1 });
      return due[0].run;
    }
    const ofBatch = closeBatch(services, key, (event) =>
      admit(services, plan, { values: event.values }, { cause: 'manual', ofBatch: true }),
    );
    if (ofBatch) return recordOf(ofBatch);
    const intake = intakeOf(
      services,
      () => plan,
      () => automation.on,
    );
    const event = module.runNow?.(when[kind], automation.storedContext, intake) ?? { values: {} };
    return recordOf(admit(services, plan, event, { cause: 'manual' }));
  });
}

/** Runs a definition that no file holds, under `key`. Inside `store.write`. */
export function admitDraft(
  services: Services,
  key: string,
  draft: NonNullable<Ticket['draft']>,
  values: Values,
  origin: Origin,
): Run {
  const { scope } = splitKey(key);
  if (!services.catalog.isTrusted(scope))
    throw new UserError(`The workspace ${scope} is not open and trusted`);
  const plan = services.automations.planOfDraft(key, draft);
  return recordOf(admit(services, plan, { values }, { ...origin, draft }));
}

export async function runWorkflow(
  services: Services,
  ref: string,
  inputs: JsonObject,
  origin: Origin = { cause: 'manual' },
): Promise<Run> {
  const { scope, id, checked } = services.catalog.find('workflow', ref);
  const bare = JSON.stringify({ name: checked.value?.name ?? id, when: { app: {} }, notify: 'on_failure' });
  const base = (await services.catalog.sources.check('automation', bare)).checked.value!;
  // What the user typed is text, not a template.
  const literal = mapStrings(inputs, (text) => text.replaceAll('{{', '\\{{')) as Record<string, Json>;
  const spec: Automation = { ...base, do: { workflow: { name: id, inputs: literal } } };
  return services.store.write(() =>
    admitDraft(services, keyOf(scope, WORKFLOW_PREFIX + id), { spec }, { inputs }, origin),
  );
}

/** Runs a past run's event on today's definition. */
export async function runAgain(services: Services, past: Run, origin: Origin): Promise<Run> {
  if (!isOver(past) && origin.cause !== 'replay') throw new UserError('That run is not over yet');
  const values = services.runs.parts.event(past);
  const { scope, id } = splitKey(past.key);
  if (id.startsWith(WORKFLOW_PREFIX)) {
    return runWorkflow(
      services,
      keyOf(scope, id.slice(WORKFLOW_PREFIX.length)),
      values.inputs as JsonObject,
      origin,
    );
  }
  if (id.includes('/')) throw new UserError('That run has no saved automation to run again');
  const plan = runnablePlan(services.automations.find(past.key));
  const scheduledFor =
    past.scheduled_for === null || origin.cause === 'reply' ? undefined : Date.parse(past.scheduled_for);
  return services.store.write(() =>
    recordOf(
      admit(services, plan, { values, scheduledFor }, { ...origin, ofBatch: values.batch !== undefined }),
    ),
  );
}
