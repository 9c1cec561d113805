import { hostname } from 'node:os';
import { build } from '../../schema/build.ts';
import type { Automation } from '../../schema/files/automation.ts';
import { TRIGGER_GROUPS, TRIGGER_KINDS, triggerKindOf, type TriggerKind } from '../../schema/kinds.ts';
import type { AutomationRow, AutomationState } from '../../schema/rpc/automations.ts';
import type { EngineStatus } from '../../schema/rpc/engine.ts';
import { sentenceOf } from '../../schema/sentence.ts';
import { nextSlot } from '../../schema/slots.ts';
import { obstaclesTo, type Plan } from '../definitions/plan.ts';
import { NEEDS_APPROVAL, type ManagedAutomation } from '../managed-automation.ts';
import { describeBatch } from '../queue/batch.ts';
import type { Services } from '../services.ts';
import { Cursor } from '../triggers/schedule/cursor.ts';
import { webhookUrl } from '../triggers/webhook/address.ts';

const sentences = new WeakMap<Automation, string>();

function rememberedSentenceOf(spec: Automation): string {
  if (!sentences.has(spec)) sentences.set(spec, sentenceOf(spec));
  return sentences.get(spec)!;
}

function nextRunOf(automation: ManagedAutomation, now: number): number | undefined {
  const { plan, since } = automation;
  const { batch, when } = plan?.automation.spec ?? {};
  if (batch) return nextSlot(batch, now, since);
  return when?.schedule && new Cursor(when.schedule, automation.storedContext).upcoming(now);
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

/** Missing knowledge is no obstacle to saving or running, since an earlier step may write the file. */
function lackOf(plan: Plan, services: Services): string | undefined {
  const [knowledge] = plan.uses.agents.flatMap((key) => services.catalog.missingKnowledge.get(key) ?? []);
  return obstaclesTo(plan, services)[0]?.message ?? knowledge?.problem;
}

export function problemOf(
  { blocker, trigger, plan }: ManagedAutomation,
  services: Services,
): string | undefined {
  return blocker ?? trigger?.status.problem ?? (plan && lackOf(plan, services));
}

export function rowOf(automation: ManagedAutomation, services: Services): AutomationRow {
  const { source, plan, blocker, trigger, on } = automation;
  const { key, id, scope, file } = source;
  const { queue, runs, clock } = services;
  const spec = plan?.automation.spec;
  const kind = spec ? triggerKindOf(spec.when) : guessTrigger(source.text);
  const problem = problemOf(automation, services);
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
    sentence: spec ? rememberedSentenceOf(spec) : 'The file has an error',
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
