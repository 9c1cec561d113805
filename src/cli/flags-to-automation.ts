import { resolve } from 'node:path';
import { UserError } from '../schema/errors.ts';
import type { Json, JsonObject } from '../schema/json.ts';
import { parseDuration } from '../schema/units.ts';

export interface Flags {
  name?: string;
  schedule?: string;
  every?: string;
  cron?: string;
  once?: string;
  at?: string;
  on?: string;
  zone?: string;
  folder?: string;
  recursive?: boolean;
  include?: string[];
  settle?: string;
  webhook?: string | true;
  feed?: string[];
  page?: string;
  stream?: string;
  after?: string;
  prompt?: string;
  agent?: string | true;
  model?: string;
  tool?: string[];
  command?: string;
  shell?: string;
  workflow?: string;
  input?: JsonObject;
  cwd?: string;
  notify?: string;
  below?: string;
  above?: string;
  currency?: string;
}

type Flag = keyof Flags;

const SCHEDULES: Flag[] = ['schedule', 'every', 'cron', 'once'];
const ACTIONS: Flag[] = ['prompt', 'command', 'shell', 'workflow'];
/** Flags that mean nothing without one of some others. */
const COMPANIONS: [Flag[], needs: Flag[]][] = [
  [['at', 'on'], ['schedule']],
  [['zone'], SCHEDULES],
  [['recursive', 'include', 'settle'], ['folder']],
  [['agent', 'model', 'tool'], ['prompt']],
  [['input'], ['workflow']],
  [['cwd'], ACTIONS],
  [['currency'], ['below', 'above']],
];

const spelled = (flags: Flag[]): string => flags.map((flag) => `--${flag}`).join(', ');

/** A path on the command line starts where the command is typed. In a file it would not. */
const pathOf = (given: string): string => (given.startsWith('~') ? given : resolve(given));

function chosen(flags: Flags, choices: Flag[]): Flag | undefined {
  const given = choices.filter((flag) => flags[flag] !== undefined);
  if (given.length > 1) throw new UserError(`Give only one of ${spelled(given)}`, 'usage');
  return given[0];
}

function scheduleOf({ schedule = '', every, cron, once, at, on, zone: timezone }: Flags): JsonObject {
  if (every ?? cron ?? once) return { every, cron, once, timezone };
  const kind = schedule.toLowerCase();
  if (kind === 'once') return { once: [on, at].filter(Boolean).join(' '), timezone };
  if (kind === 'weekdays' && on)
    throw new UserError('For other days, use --schedule weekly --on DAYS', 'usage');
  if (kind === 'weekdays') return { repeat: 'weekly', on: kind, at, timezone };
  if (parseDuration(schedule) !== undefined) return { every: schedule, at, on };
  return /^[a-z]+$/i.test(schedule)
    ? { repeat: schedule, at, on, timezone }
    : { cron: schedule, at, on, timezone };
}

function whenOf(flags: Flags): JsonObject {
  const { folder, recursive, include, settle, webhook, feed, page, stream, after, every } = flags;
  if (feed ?? page)
    chosen(flags, ['feed', 'page', 'schedule', 'cron', 'once', 'folder', 'webhook', 'stream', 'after']);
  if (feed) return { feed: { url: feed.length === 1 ? feed[0] : feed, every } };
  if (page) return { page: { url: page, every } };
  const others: Flag[] = ['folder', 'webhook', 'stream', 'after'];
  if (chosen(flags, SCHEDULES)) chosen(flags, [SCHEDULES.find((flag) => flags[flag])!, ...others]);
  else if (!chosen(flags, others))
    throw new UserError(
      `Say when it runs, with one of ${spelled([...SCHEDULES, 'feed', 'page', ...others])}`,
      'usage',
    );
  if (folder) return { folder: { path: pathOf(folder), recursive, include, settle } };
  if (webhook) return { webhook: webhook === true ? {} : { provider: webhook } };
  if (stream) return { stream: { url: stream } };
  return after ? { after: { automation: after } } : { schedule: scheduleOf(flags) };
}

function actionOf(flags: Flags): JsonObject | undefined {
  const { prompt, agent, model, tool, command, shell, workflow, input } = flags;
  if (!chosen(flags, ACTIONS)) return undefined;
  if (workflow) return { workflow: { name: workflow, inputs: input } };
  if (!prompt) return { command, shell };
  if (!agent && !tool) return { ask: { prompt, model } };
  return { agent: { instructions: prompt, name: agent === true ? undefined : agent, model, tools: tool } };
}

function notifyOf(flags: Flags): Json | undefined {
  const rule = chosen(flags, ['notify', 'below', 'above']);
  const amount = Number(flags.below ?? flags.above);
  return rule === 'below' || rule === 'above'
    ? { [rule]: Number.isNaN(amount) ? flags[rule] : amount, currency: flags.currency }
    : flags.notify;
}

export function automationFrom(flags: Flags): JsonObject {
  // As when a script's variable is not set.
  const empty = (Object.keys(flags) as Flag[]).find((flag) => flags[flag] === '');
  if (empty) throw new UserError(`--${empty} is empty`, 'usage');
  for (const [dependants, needs] of COMPANIONS) {
    const stray = dependants.filter((flag) => flags[flag] !== undefined);
    if (stray.length > 0 && needs.every((flag) => flags[flag] === undefined))
      throw new UserError(`${spelled(stray)} goes with ${spelled(needs)}`, 'usage');
  }
  const when = whenOf(flags);
  const action = actionOf(flags);
  if (when.schedule && !action)
    throw new UserError(`Say what it does, with one of ${spelled(ACTIONS)}`, 'usage');
  const cwd = flags.cwd && pathOf(flags.cwd);
  return { name: flags.name, when, do: action && { ...action, cwd }, notify: notifyOf(flags) };
}
