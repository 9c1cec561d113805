import type { Action } from './files/action.ts';
import type { When } from './files/when.ts';

export const GROUPS = [
  'Schedules',
  'Folder watchers',
  'Webhooks',
  'Feeds',
  'Event streams',
  'Failure handlers',
  'App events',
] as const;
export type Group = (typeof GROUPS)[number];

export type TriggerKind = keyof When;
export type TriggerSettings<Kind extends TriggerKind> = NonNullable<When[Kind]>;

export const TRIGGER_GROUPS: Record<TriggerKind, Group> = {
  schedule: 'Schedules',
  folder: 'Folder watchers',
  webhook: 'Webhooks',
  feed: 'Feeds',
  page: 'Feeds',
  stream: 'Event streams',
  run_failed: 'Failure handlers',
  app: 'App events',
  editor: 'App events',
  after: 'App events',
};
export const TRIGGER_KINDS = Object.keys(TRIGGER_GROUPS) as TriggerKind[];

export const ACTION_KINDS = [
  'command',
  'shell',
  'ask',
  'agent',
  'workflow',
  'steps',
  'http',
  'task',
  'editor_command',
] as const;
export type ActionKind = (typeof ACTION_KINDS)[number];
export type ActionSettings<Kind extends ActionKind> = NonNullable<Action[Kind]>;

export function triggerKindOf(when: When): TriggerKind | undefined {
  return TRIGGER_KINDS.find((kind) => when[kind] !== undefined);
}

/** Undefined when there is no action, and the event's text is passed on. */
export function actionKindOf(action: Action | undefined): ActionKind | undefined {
  return ACTION_KINDS.find((kind) => action?.[kind] !== undefined);
}

export const WEBHOOK_PROVIDERS = [
  'generic',
  'github',
  'stripe',
  'slack',
  'shopify',
  'twilio',
  'microsoft_graph',
  'meta',
  'sns',
  'gitlab',
  'standard_webhooks',
] as const;
export type WebhookProviderName = (typeof WEBHOOK_PROVIDERS)[number];

export const EDITOR_EVENTS = [
  'file_saved',
  'task_ended',
  'git_commit',
  'git_head_changed',
  'errors_appeared',
] as const;
export type EditorEventName = (typeof EDITOR_EVENTS)[number];

export const READ_ONLY_TOOLS = ['read_file', 'list_files', 'search_files', 'fetch', 'memory'] as const;
export const CHANGING_TOOLS = [
  'write_file',
  'edit_file',
  'move_file',
  'delete_file',
  'run',
  'schedule_next_run',
] as const;

export const VALUE_TYPES = ['string', 'number', 'integer', 'boolean', 'list', 'object'] as const;
export type ValueType = (typeof VALUE_TYPES)[number];
