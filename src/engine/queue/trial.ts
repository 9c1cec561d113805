/** Trying an automation out: a preview, which runs no action, and a test run, which is not saved. */
import { messageOf, UserError } from '../../schema/errors.ts';
import { keyOf } from '../../schema/identity.ts';
import { isObject, type Json } from '../../schema/json.ts';
import type { EventChoice, Preview, Subject } from '../../schema/rpc/runs.ts';
import type { Run, Verdict } from '../../schema/run.ts';
import type { Values } from '../../schema/template.ts';
import { sampleValues, valueNamesOf } from '../../schema/value-names.ts';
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

function eventFor({ runs, clock }: Services, plan: Plan, { runId, values = {} }: EventChoice): Values {
  const past = runId === undefined ? undefined : runs.get(runId);
  if (runId !== undefined && !past) throw new UserError(`There is no run "${runId}"`, 'usage');
  const base = past
    ? runs.parts.event(past)
    : { fired_at: isoTime(clock.now()), ...sampleValues(plan.automation.spec) };
  const groups = new Set(valueNamesOf(plan.automation.spec).map(({ name }) => name.split('.')[0]!));
  const unknown = Object.keys(values).find((name) => !groups.has(name) && !(name in base));
  if (unknown !== undefined) {
    throw new UserError(
      `This automation has no value "${unknown}". Its values start with ${[...groups].join(', ')}`,
      'usage',
    );
  }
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
