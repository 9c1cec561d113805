import { hostname } from 'node:os';
import { build } from '../../schema/build.ts';
import { TRIGGER_GROUPS, TRIGGER_KINDS, triggerKindOf, type TriggerKind } from '../../schema/kinds.ts';
import type { AutomationRow, AutomationState } from '../../schema/rpc/automations.ts';
import type { EngineStatus } from '../../schema/rpc/engine.ts';
import { sentenceOf } from '../../schema/sentence.ts';
import { nextSlot } from '../../schema/slots.ts';
import { obstaclesTo, type Plan } from '../definitions/plan.ts';
import { NEEDS_APPROVAL, type ManagedAutomation } from '../managed-automation.ts';
import { describeBatch } from '../queue/batch.ts';
import type { Services } from '../services.ts';
import { webhookUrl } from '../triggers/webhook/address.ts';

/** What is slow to work out for a thousand rows, kept until the plan changes or the slot passes. */
const remembered = new WeakMap<Plan, { sentence: string; since?: number; from?: number; slot?: number }>();

function rememberedOf(plan: Plan): NonNullable<ReturnType<typeof remembered.get>> {
  if (!remembered.has(plan)) remembered.set(plan, { sentence: sentenceOf(plan.automation.spec) });
  return remembered.get(plan)!;
}

function nextRunOf({ plan, since }: ManagedAutomation, now: number): number | undefined {
  const schedule = plan && (plan.automation.spec.batch ?? plan.automation.spec.when.schedule);
  if (!plan || !schedule) return undefined;
  const known = rememberedOf(plan);
  if (known.since !== since || now < known.from! || now >= (known.slot ?? Infinity)) {
    Object.assign(known, { since, from: now, slot: nextSlot(schedule, now, since) });
  }
  return known.slot;
}

/** So that a broken file stays in its group. */
function guessTrigger(text: string): TriggerKind | undefined {
  const afterWhen = text.slice(Math.max(0, text.search(/^when\s*:/m)));
  return new RegExp(`\\b(${TRIGGER_KINDS.join('|')})\\s*:`).exec(afterWhen)?.[1] as TriggerKind | undefined;
}

function stateOf(
  automation: ManagedAutomation,
  problem: string | undefined,
  finished: boolean,
): AutomationState {
  if (problem) return problem === NEEDS_APPROVAL ? 'needs_approval' : 'needs_attention';
  if (!automation.on) return automation.paused ? 'paused' : 'disabled';
  return finished ? 'finished' : 'on';
}

function countsOf({ queue }: Services, key: string): { running: number; waiting: number } {
  const active = queue.activeOf(key);
  const running = active.filter(({ job }) => job.run.status === 'running').length;
  return { running, waiting: queue.waitingOf(key).length + active.length - running };
}

export function rowOf(automation: ManagedAutomation, services: Services): AutomationRow {
  const { source, plan, blocker, trigger, on } = automation;
  const { key, id, scope, file } = source;
  const { queue, runs, clock } = services;
  const spec = plan?.automation.spec;
  const kind = spec ? triggerKindOf(spec.when) : guessTrigger(source.text);
  const problem = blocker ?? trigger?.status.problem ?? (plan && obstaclesTo(plan, services)[0]?.message);
  const next = on && !blocker ? nextRunOf(automation, clock.now()) : undefined;
  const held = queue.activeOf(key)[0]?.job.run.detail ?? queue.waitingOf(key)[0]?.run.detail;
  const counts = countsOf(services, key);
  const finished =
    spec?.when.schedule !== undefined && next === undefined && counts.running + counts.waiting === 0;
  return {
    id,
    name: plan?.automation.name ?? id,
    group: kind ? TRIGGER_GROUPS[kind] : null,
    enabled: on,
    sentence: plan ? rememberedOf(plan).sentence : 'The file has an error',
    next_run: next === undefined ? null : new Date(next).toISOString(),
    problem: problem ?? null,
    url: spec?.when.webhook ? webhookUrl(key, services) : null,
    key,
    scope,
    file,
    trigger: kind ?? null,
    state: stateOf(automation, problem, finished),
    status:
      held ??
      ([trigger?.status.text, spec?.batch && describeBatch(services, key)].filter(Boolean).join(', ') ||
        null),
    proposal: automation.approvals.proposal !== undefined,
    ...counts,
    last_run: runs.lastOver(key) ?? null,
  };
}

export function statusOf(services: Services): EngineStatus {
  const { home, owner, store, config, catalog, secrets, queue, runs } = services;
  const counts = queue.keys().map((key) => countsOf(services, key));
  return {
    version: build.version,
    owner,
    pid: process.pid,
    home,
    computer: hostname(),
    problems: [store.problem, config.problem, secrets.problem, ...catalog.problems].filter(
      (problem) => problem !== undefined,
    ),
    running: counts.reduce((sum, { running }) => sum + running, 0),
    waiting: counts.reduce((sum, { waiting }) => sum + waiting, 0),
    unread: runs.unreadCount(),
  };
}
