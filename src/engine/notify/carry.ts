/**
 * `notify_via` is a run of its own, under `notices/ID`, queued in the transaction that posts the notice.
 * So it is as durable as any run, and starts once.
 */
import type { Automation } from '../../schema/files/automation.ts';
import { keyOf } from '../../schema/identity.ts';
import type { Notice, Run } from '../../schema/run.ts';
import { lookUp, namesIn, printValue, type Values } from '../../schema/template.ts';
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

/** The notice, and as much of the run's event as `notify_via` reads. */
function valuesOf({ runs }: Services, { spec, key }: AutomationDefinition, notice: Notice): Values {
  const { title, text, level, runId } = notice;
  const read = new Set(namesIn(spec.notify_via).map((name) => name.split('.')[0]));
  read.delete('notice');
  read.delete('secrets');
  const run = read.size > 0 && runId !== undefined ? runs.get(runId) : undefined;
  const event = Object.entries(run ? runs.parts.event(run) : {}).filter(([name]) => read.has(name));
  const previous = read.has('previous') ? runs.lastSuccess(key) : undefined;
  return {
    ...Object.fromEntries(event),
    ...(previous && { previous: { result: previous.result, finished_at: previous.finished_at } }),
    notice: { title, text, level, run_id: runId },
  };
}

/** Inside `store.write`. Says why not, if the notice can't be carried. */
export function carry(
  services: Services,
  automation: AutomationDefinition,
  notice: Notice,
): string | undefined {
  const { automations, queue, owner } = services;
  if (automations.get(automation.key)?.checkApproval() === false)
    return notCarried('the automation waits for your approval');
  const draft = { spec: carrierSpec(automation) };
  const plan = automations.planOfDraft(keyOf(automation.scope, PREFIX + automation.id), draft);
  const counts = queue.attemptOf(notice.runId ?? '')?.job.ticket.counts;
  // A brief engine starts only what was asked for by hand.
  const cause = owner === 'brief' ? 'manual' : 'trigger';
  const { outcome } = admit(
    services,
    plan,
    { values: valuesOf(services, automation, notice), counts },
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
