/** Trying an automation out: a preview, which runs no action, and a test run, which is not saved. */
import { messageOf, UserError } from '../../schema/errors.ts';
import { keyOf } from '../../schema/identity.ts';
import { isObject, type Json, type JsonObject } from '../../schema/json.ts';
import type { EventChoice, Preview, Subject } from '../../schema/rpc/runs.ts';
import type { Run, Verdict } from '../../schema/run.ts';
import { lookUp, type Values } from '../../schema/template.ts';
import { isAmong, sampleValues, valueNamesOf, type ValueName } from '../../schema/value-names.ts';
import { zoneOf } from '../../schema/zoned-time.ts';
import { rootContextOf } from '../actions/context.ts';
import { previewAction } from '../actions/perform.ts';
import { isoTime } from '../clock.ts';
import { readSoundDraft } from '../definitions/drafts.ts';
import type { Plan } from '../definitions/plan.ts';
import type { DefinitionFile } from '../definitions/shelves.ts';
import { judgeAtOnce } from '../filters/conditions.ts';
import type { Services } from '../services.ts';
import { admitDraft } from './by-hand.ts';

async function planFor(
  services: Services,
  subject: Subject,
): Promise<{ plan: Plan; library?: DefinitionFile[] }> {
  if (!('ref' in subject)) return readSoundDraft(services, subject);
  const { plan, source, blocker } = services.automations.find(subject.ref);
  if (!plan) throw new UserError(`${source.file} ${blocker}`);
  return { plan };
}

function overlay(base: Json | undefined, over: Json | undefined): Json | undefined {
  if (!isObject(base) || !isObject(over)) return over;
  return {
    ...base,
    ...Object.fromEntries(Object.entries(over).map(([name, value]) => [name, overlay(base[name], value)])),
  };
}

/** A mistyped name would leave the sample's value in force. */
function refuseUnknown(given: JsonObject, base: Values, names: ValueName[], group = ''): void {
  for (const [field, value] of Object.entries(given)) {
    const name = group + field;
    if (!isAmong(name, names) && lookUp(base, name) === undefined) {
      const known = names.filter((other) => other.name.startsWith(group)).map((other) => other.name);
      throw new UserError(`This automation has no value "${name}". It has ${known.join(', ')}`, 'usage');
    }
    if (isObject(value) && names.some((other) => other.name.startsWith(`${name}.`)))
      refuseUnknown(value, base, names, `${name}.`);
  }
}

function eventFor({ runs, clock }: Services, plan: Plan, { runId, values = {} }: EventChoice): Values {
  const past = runId === undefined ? undefined : runs.get(runId);
  if (runId !== undefined && !past) throw new UserError(`There is no run "${runId}"`, 'usage');
  const base = past
    ? runs.parts.event(past)
    : { fired_at: isoTime(clock.now()), ...sampleValues(plan.automation.spec) };
  // An event that was copied whole from a run may hold more than an automation can read.
  if (!(values.fired_at && values.text !== undefined))
    refuseUnknown(values, base, valueNamesOf(plan.automation.spec));
  return overlay(base, values) as Values;
}

export async function preview(services: Services, subject: Subject, choice: EventChoice): Promise<Preview> {
  const { plan } = await planFor(services, subject);
  const { spec } = plan.automation;
  const event = eventFor(services, plan, choice);
  const context = rootContextOf(plan, event, services);
  const moment = { now: Date.parse(String(event.fired_at)) || services.clock.now(), zone: zoneOf(spec) };
  const conditions: Verdict[] = [];
  // One at a time, so that each gets its verdict even after one has failed.
  for (const condition of event.batch ? [] : spec.only_when) {
    try {
      const judgement = judgeAtOnce([condition], context.values, moment);
      conditions.push(...judgement.verdicts);
      if (judgement.outcome !== 'fails') context.values = judgement.values;
    } catch (error) {
      conditions.push({ condition: messageOf(error), holds: false });
    }
  }
  let wouldRun = conditions.every(({ holds }) => holds !== false);
  const parts = await (
    plan.faults[0] ? Promise.reject(plan.faults[0].message) : previewAction(spec.do, context)
  ).catch((error: unknown) => {
    wouldRun = false;
    return [{ label: 'It would fail', content: messageOf(error) }];
  });
  return services.secrets.mask.json({
    event,
    conditions,
    wouldRun,
    parts,
  } as unknown as Json) as unknown as Preview;
}

export async function testRun(services: Services, subject: Subject, choice: EventChoice): Promise<Run> {
  const { plan, library } = await planFor(services, subject);
  const { key, scope, id, spec } = plan.automation;
  if ('ref' in subject && !services.automations.get(key)?.checkApproval())
    throw new UserError(`${id} waits for your approval`);
  const event = eventFor(services, plan, choice);
  // A made-up event says nothing about whether the conditions are right; Preview is for those.
  const origin = {
    cause: 'test',
    judged: choice.runId === undefined && choice.values === undefined,
    ofBatch: event.batch !== undefined,
  } as const;
  return services.store.write(() =>
    admitDraft(services, keyOf(scope, `drafts/${id}`), { spec, library }, event, origin),
  );
}
