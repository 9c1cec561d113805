/** An automation in plain words. Loads neither zod nor yaml. */
import { notifyRuleOf } from './defaults.ts';
import type { Action, Step } from './files/action.ts';
import type { Automation, NotifyRule } from './files/automation.ts';
import type { Condition } from './files/condition.ts';
import type { When } from './files/when.ts';
import {
  actionKindOf,
  triggerKindOf,
  type ActionKind,
  type ActionSettings,
  type EditorEventName,
  type TriggerKind,
  type TriggerSettings,
  type WebhookProviderName,
} from './kinds.ts';
import { formatAmount } from './money.ts';
import { describeSchedule } from './schedule-words.ts';
import { formatDuration } from './units.ts';
import { capitalised, listOf, quoted, shorten } from './words.ts';

export const PROVIDER_LABELS: Record<WebhookProviderName, string> = {
  generic: 'Generic',
  github: 'GitHub',
  stripe: 'Stripe',
  slack: 'Slack',
  shopify: 'Shopify',
  twilio: 'Twilio',
  microsoft_graph: 'Microsoft Graph',
  meta: 'Meta',
  sns: 'Amazon SNS',
  gitlab: 'GitLab',
  standard_webhooks: 'Standard Webhooks',
};

const EDITOR_WORDS: Record<EditorEventName, string> = {
  file_saved: 'a file is saved',
  task_ended: 'a task ends',
  git_commit: 'a commit is made',
  git_head_changed: 'a pull or checkout moves HEAD',
  errors_appeared: 'errors appear',
};
const APP_WORDS = { started: 'the editor starts', enabled: 'it is turned on', changed: 'it is edited' };

/** The host alone: a URL's path, query and user part can hold a token. */
const hostOf = (url: string): string =>
  /^[a-z]+:\/\/(?:[^/?#]*@)?(?:www\.)?([^/?#]+)/i.exec(url)?.[1] ?? 'a URL';
const lineOf = (command: string | string[]): string => shorten([command].flat().join(' '));

function describeFolder({ path, events, include }: TriggerSettings<'folder'>): string {
  const files = include ? `${listOf(include, 'or')} files` : 'files';
  const place = path === '.' ? 'this folder' : path;
  if (new Set(events).size === 3) return `when ${files} change in ${place}`;
  const last = events.at(-1);
  return `when ${files} are ${listOf(events, 'or')} ${last === 'added' ? 'to' : last === 'removed' ? 'from' : 'in'} ${place}`;
}

const TRIGGER_WORDS: { [Kind in TriggerKind]: (settings: TriggerSettings<Kind>) => string } = {
  schedule: describeSchedule,
  folder: describeFolder,
  webhook: ({ provider }) =>
    provider === 'generic'
      ? 'when a webhook arrives'
      : `when a webhook arrives from ${PROVIDER_LABELS[provider]}`,
  feed: ({ url }) =>
    `when ${url.length === 1 ? `the feed at ${hostOf(url[0]!)}` : `one of ${url.length} feeds`} has a new item`,
  page: ({ url, selector }) => `when ${selector ? 'part of ' : ''}the page at ${hostOf(url)} changes`,
  stream: ({ url, events }) => `when ${hostOf(url)} sends ${events ? listOf(events, 'or') : 'an event'}`,
  run_failed: ({ automations = [], workflows = [] }) =>
    `when ${listOf([...automations, ...workflows.map((name) => `the workflow ${name}`)], 'or') || 'any run'} fails`,
  app: ({ events }) =>
    `when ${listOf(
      events.map((event) => APP_WORDS[event]),
      'or',
    )}`,
  editor: ({ event }) => `when ${EDITOR_WORDS[event]}`,
  after: ({ automation }) => `after ${automation} has run`,
};

const ACTION_WORDS: { [Kind in ActionKind]: (settings: ActionSettings<Kind>) => string } = {
  command: (command) => `run ${lineOf(command)}`,
  shell: (script) => (script.trim().includes('\n') ? 'run a shell script' : `run ${shorten(script)}`),
  ask: ({ prompt, model }) => `ask ${model && model !== 'auto' ? model : 'a model'} ${quoted(prompt)}`,
  agent: ({ instructions, name, acp }) =>
    `tell ${acp ? lineOf(acp) : name ? `the agent ${name}` : 'an agent'} ${quoted(instructions)}`,
  workflow: ({ name }) => `run the workflow ${name}`,
  steps: (steps) =>
    steps.length > 3
      ? `run ${steps.length} steps`
      : `run the step${steps.length === 1 ? '' : 's'} ${listOf(
          steps.map(({ id }) => id),
          'and',
        )}`,
  http: ({ url, method, json, body }) =>
    `send ${method?.toUpperCase() ?? (json === undefined && body === undefined ? 'GET' : 'POST')} to ${hostOf(url)}`,
  task: (label) => `run the task ${label}`,
  editor_command: ({ command }) => `run the editor command ${command}`,
};

const NOTIFY_WORDS: Record<Extract<NotifyRule, string>, string> = {
  always: 'tell me the result',
  on_change: 'tell me when the result changes',
  on_failure: 'tell me if it fails',
  never: 'stay quiet',
  available: 'tell me when it is available',
  significant: 'tell me if it matters',
};

/** "when a webhook arrives from GitHub" */
export function describeTrigger(when: When): string {
  const kind = triggerKindOf(when);
  return kind ? TRIGGER_WORDS[kind](when[kind] as never) : 'when run by hand';
}

/** "run git pull" */
export function describeAction(action: Action | Step | undefined): string {
  if (action && 'wait' in action && action.wait !== undefined) return `wait ${formatDuration(action.wait)}`;
  if (action && 'stop' in action && action.stop) return `stop as ${action.stop}`;
  const kind = actionKindOf(action);
  return kind ? ACTION_WORDS[kind]((action as Action)[kind] as never) : 'pass its text on';
}

/** "tell me when it is below 500 €" */
export function describeNotify(rule: NotifyRule): string {
  if (typeof rule === 'string') return NOTIFY_WORDS[rule];
  const side = rule.below === undefined ? 'above' : 'below';
  return `tell me when it is ${side} ${formatAmount(rule[side]!, rule.currency)}`;
}

function describeGlobs(globs: string[]): string {
  const wanted = globs.filter((glob) => !glob.startsWith('!'));
  const unwanted = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const fitting = wanted.length > 0 ? listOf(wanted, 'or') : 'anything';
  return unwanted.length > 0 ? `${fitting} except ${listOf(unwanted, 'and')}` : fitting;
}

function describeComparison(condition: Condition, negated: boolean): string {
  const { contains, contains_any: any, contains_all: all, equals, matches, glob, above, below } = condition;
  const is = negated ? 'is not' : 'is';
  const has = negated ? 'does not contain' : 'contains';
  const fits = negated ? 'does not match' : 'matches';
  if (contains !== undefined) return `${has} ${quoted(contains)}`;
  if (any) return `${has} ${listOf(any.map(quoted), 'or')}`;
  if (all) return `${has} ${negated ? 'all of ' : ''}${listOf(all.map(quoted), 'and')}`;
  if (equals !== undefined) return `${is} ${typeof equals === 'string' ? quoted(equals) : equals}`;
  if (matches !== undefined) return `${fits} /${shorten(matches)}/`;
  if (glob) return `${fits} ${describeGlobs(glob)}`;
  if (above !== undefined) return `${is} above ${above}`;
  if (below !== undefined) return `${is} below ${below}`;
  return (condition.exists === false) === negated ? 'exists' : 'does not exist';
}

/** `feed.item.title contains "v2"` */
export function describeCondition(condition: Condition, negated = false): string {
  const { value, not, any, between, computer, command, shell } = condition;
  const is = negated ? 'is not' : 'is';
  if (value !== undefined) return `${value} ${describeComparison(condition, negated)}`;
  if (not) return describeCondition(not, !negated);
  if (any) {
    const parts = any.map((part) =>
      part.not?.any ? `(${describeCondition(part, negated)})` : describeCondition(part, negated),
    );
    return parts.join(negated ? ' and ' : ' or ');
  }
  if (between !== undefined) return `the time ${is} between ${between.replace(/\s*[-–]\s*/, ' and ')}`;
  if (computer !== undefined) return `the computer ${is} ${computer}`;
  return `${lineOf(command ?? shell ?? '')} ${negated ? 'fails' : 'succeeds'}`;
}

/** Each part reads on from the one before, so none starts with a capital. */
export interface SentenceParts {
  /** What starts it, with its conditions and batch. */
  when: string;
  /** What it runs. */
  action: string;
  /** Where the result goes. */
  result: string;
}

export function sentenceParts(automation: Automation): SentenceParts {
  const { only_when: conditions, batch, save, notify_via: via } = automation;
  const tests = conditions.map((condition) =>
    conditions.length > 1 && condition.any
      ? `(${describeCondition(condition)})`
      : describeCondition(condition),
  );
  const rule = notifyRuleOf(automation);
  const route =
    via && rule !== 'never' && (via.http ? hostOf(via.http.url) : lineOf(via.command ?? '').split(' ')[0]);
  return {
    when: [
      describeTrigger(automation.when),
      ...(tests.length > 0 ? [`only if ${tests.join(' and ')}`] : []),
      ...(batch ? [`collected and handled ${describeSchedule(batch)}`] : []),
    ].join(', '),
    action: describeAction(automation.do),
    result: [
      ...(save ? [`${save.append ? 'add' : 'save'} the result to ${save.path}`] : []),
      `${save && rule === 'always' ? 'tell me' : describeNotify(rule)}${route ? `, also through ${route}` : ''}`,
    ].join(' and '),
  };
}

/** What starts the automation, what it runs and where the result goes. */
export function sentenceOf(automation: Automation): string {
  const { when, action, result } = sentenceParts(automation);
  return `${capitalised(when)}, ${action}, ${automation.save ? '' : 'and '}${result}`;
}
