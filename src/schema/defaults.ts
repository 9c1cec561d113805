import type { Automation } from './files/automation.ts';
import type { Config } from './files/config.ts';
import { actionKindOf, type ActionKind } from './kinds.ts';
import { DAY, GB, MINUTE, SECOND } from './units.ts';

export const SETTLE_TIERS = {
  fast: 200,
  balanced: SECOND,
  patient: 3 * SECOND,
  relaxed: MINUTE,
  deferred: 5 * MINUTE,
  extended: 10 * MINUTE,
} as const;

export const DEFAULT_QUEUE_SIZE = 20;
export const DEFAULT_RETRY = { attempts: 3, after: [MINUTE, 5 * MINUTE] };

export const DEFAULT_CONFIG: Config = {
  providers: {},
  mcp_servers: {},
  webhooks: { port: 7433 },
  queues: {},
  retention: { age: 90 * DAY, runs: 1000, disk: GB },
};

const QUIET_ACTIONS: (ActionKind | undefined)[] = ['command', 'shell', 'http', 'task', 'editor_command'];
const LONG_ACTIONS: (ActionKind | undefined)[] = ['agent', 'workflow', 'steps'];

export function notifyRuleOf(automation: Automation): NonNullable<Automation['notify']> {
  return automation.notify ?? (QUIET_ACTIONS.includes(actionKindOf(automation.do)) ? 'on_failure' : 'always');
}

export function timeoutOf(automation: Automation): number {
  return automation.limits.timeout ?? (LONG_ACTIONS.includes(actionKindOf(automation.do)) ? 30 : 10) * MINUTE;
}

export function threadOf(automation: Automation): 'new' | 'keep' {
  return automation.thread ?? (automation.when.folder ? 'keep' : 'new');
}
