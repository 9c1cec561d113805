/**
 * `notify_via` is a run of its own, under `notices/ID`, queued in the transaction that posts the notice.
 * So it is as durable as any run, and starts once.
 */
import type { Automation } from '../../schema/files/automation.ts';
import { keyOf } from '../../schema/identity.ts';
import type { Notice, Run } from '../../schema/run.ts';
import { lookUp, printValue } from '../../schema/template.ts';
import type { AutomationDefinition } from '../definitions/definition.ts';
import { admit } from '../queue/admit.ts';
import type { Services } from '../services.ts';

const PREFIX = 'notices/';
const MOST_WAITING = 1000;

const notCarried = (cause: string | null): string => `notify_via did not carry the notice: ${cause}`;

export const isCarrier = ({ id }: AutomationDefinition): boolean => id.startsWith(PREFIX);

function carrierSpec({ name, spec }: AutomationDefinition): Automation {
  const { steps, tokens, model_runs_per_day } = spec.limits;
  return {
    name: `${name} (notify_via)`,
    enabled: true,
    // For its time zone and its folder.
    when: spec.when,
    only_when: [],
    do: spec.notify_via,
    notify: 'on_failure',
    queue: { name: 'default', overlap: false, missed: 'once', max_waiting: MOST_WAITING },
    retry: {},
    limits: { steps, tokens, model_runs_per_day },
  };
}

/** Inside `store.write`. Says why not, if the notice can't be carried. */
export function carry(
  services: Services,
  automation: AutomationDefinition,
  { title, text, runId }: Notice,
): string | undefined {
  const { automations, queue, owner } = services;
  if (automations.get(automation.key)?.checkApproval() === false)
    return notCarried('the automation waits for your approval');
  const draft = { spec: carrierSpec(automation) };
  const plan = automations.planOfDraft(keyOf(automation.scope, PREFIX + automation.id), draft);
  const counts = queue.attemptOf(runId ?? '')?.job.ticket.counts;
  // A brief engine starts only what was asked for by hand.
  const cause = owner === 'brief' ? 'manual' : 'trigger';
  const { outcome } = admit(
    services,
    plan,
    { values: { notice: { title, text, run_id: runId } }, counts },
    { cause, draft },
  );
  return outcome === 'full' ? notCarried(`${MOST_WAITING} others are waiting`) : undefined;
}

/** Inside `store.write`: says so on the record of the run whose notice it was. */
export function noteNotCarried({ runs }: Services, carrier: Run): void {
  const run = runs.get(printValue(lookUp(runs.parts.event(carrier), 'notice.run_id')));
  if (!run?.notified) return;
  runs.update({
    ...run,
    notify_reason: `${run.notify_reason}. ${notCarried(carrier.error ?? carrier.detail)}`,
  });
}
