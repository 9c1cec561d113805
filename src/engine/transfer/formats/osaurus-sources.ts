/** An Osaurus `source`, as our `when`. */
import { readMoment } from '../../../schema/calendar-words.ts';
import { idFromName } from '../../../schema/identity.ts';
import { isObject, type JsonObject } from '../../../schema/json.ts';
import { WEBHOOK_PROVIDERS, type WebhookProviderName } from '../../../schema/kinds.ts';
import { momentOf } from '../../../schema/slots.ts';
import { asTemplate } from '../../../schema/template.ts';
import { formatDuration, MINUTE, SECOND } from '../../../schema/units.ts';
import { WEBHOOK_SETUP } from '../../../schema/webhook-setup.ts';
import type { Destination } from '../entry.ts';
import { refuse, type Fields } from '../fields.ts';
import { secretNameFor } from '../vault.ts';

/** What the conversion of one entry has to hand. */
export interface Conversion {
  name: string;
  destination: Destination;
  notes: string[];
  /** For what would do more, or something else, than it did in Osaurus. */
  turnOff(why: string): void;
}

type SourceReader = (source: Fields, conversion: Conversion) => JsonObject;

const NO_TOPIC = 'arn:aws:sns:us-east-1:000000000000:your-topic';
const PROVIDERS: Record<string, WebhookProviderName> = {
  ...Object.fromEntries(WEBHOOK_PROVIDERS.map((name) => [name, name])),
  facebook: 'meta',
};
const APP_EVENTS = { app_launched: 'started', automation_enabled: 'enabled', automation_updated: 'changed' };

export const workflowId = (name: string, destination: Destination): string =>
  destination.idOf('workflow', name) ?? idFromName(name);

const secondsOf = (seconds: number | undefined): string | undefined =>
  seconds ? formatDuration(seconds * SECOND) : undefined;

export const schedule: SourceReader = (source, { destination, turnOff }) => {
  const value = (): string => source.word('frequency_value') ?? source.missing('frequency_value');
  const at = source.word('frequency_time_of_day');
  const timed = (repeat: string, on?: string): JsonObject => ({
    repeat,
    on,
    at: at ?? source.missing('frequency_time_of_day'),
  });
  const read = source.choice<() => JsonObject>('frequency', {
    once() {
      // What can't be read is left for the check of the file to explain.
      const once = readMoment(value(), at ?? '08:00') ?? '';
      if (!once) return { once: value() };
      const moment = momentOf(once, undefined);
      if (moment < destination.now) turnOff('Its one time has passed');
      return {
        once: /(?:Z|[+-]\d\d:\d\d)$/.test(once) ? new Date(moment).toISOString().replace('.000', '') : once,
      };
    },
    every_n_minutes: () => ({
      every: formatDuration((source.number('frequency_value') ?? source.missing('frequency_value')) * MINUTE),
    }),
    hourly: () => ({ repeat: 'hourly', at: source.word('frequency_value') }),
    daily: () => timed('daily'),
    weekly: () => timed('weekly', value()),
    monthly: () => timed('monthly', value()),
    yearly: () => timed('yearly', value()),
    cron: () => ({ cron: value() }),
  });
  return { schedule: (read ?? source.missing('frequency'))() };
};

export const folder: SourceReader = (source) => ({
  folder: {
    path: source.word('path') ?? source.missing('path'),
    recursive: source.flag('recursive'),
    settle: source.word('responsiveness')?.toLowerCase(),
  },
});

const webhook: SourceReader = (source, { name, notes, turnOff }) => {
  const provider = source.choice('provider', PROVIDERS) ?? 'generic';
  const { secret, secretLabel, takes } = WEBHOOK_SETUP[provider];
  const taken = Object.fromEntries(takes.map((key) => [key, source.text(key)]));
  if (provider === 'sns' && !taken.topic_arn) turnOff('It needs the ARN of your topic in "topic_arn"');
  const hasNewSecret = secret === 'ours' && taken.verification?.toLowerCase() !== 'none';
  notes.push(`It gets a new URL${hasNewSecret ? ' and secret' : ''}, which the sender needs`);
  if (provider === 'generic' && hasNewSecret && !taken.signature_header)
    notes.push('The sender must use our header for it, or set "signature_header" to the one that it sends');
  const bytes = source.number('max_body_bytes');
  return {
    webhook: {
      provider,
      secret: secret === 'theirs' ? secretNameFor(name, secretLabel ?? 'secret') : undefined,
      ...taken,
      topic_arn: provider === 'sns' ? (taken.topic_arn ?? NO_TOPIC) : undefined,
      max_body: bytes ? `${bytes}B` : undefined,
      rate_limit: source.number('rate_limit_per_minute') || undefined,
    },
  };
};

function addressOf(source: Fields): JsonObject {
  const headers = source.any('headers');
  if (
    headers !== undefined &&
    (!isObject(headers) || Object.values(headers).some((value) => typeof value === 'object'))
  )
    refuse('"source.headers" must hold names and their values');
  return {
    url: asTemplate(source.word('url') ?? source.missing('url')),
    headers:
      headers &&
      Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, asTemplate(String(value))])),
  };
}

function noteCatchUp(source: Fields, notes: string[]): void {
  if (source.choice('catch_up', { since_cursor: false, latest_only: true, skip: true }))
    notes.push('"catch_up" is not carried over: everything that came while it was away starts a run');
}

const rss: SourceReader = (source, { notes }) => {
  noteCatchUp(source, notes);
  const every = secondsOf(source.number('poll_interval_seconds'));
  return {
    feed: { ...addressOf(source), every, max_items: source.number('max_items_per_tick') || undefined },
  };
};

const sse: SourceReader = (source, { notes }) => {
  noteCatchUp(source, notes);
  const silence = secondsOf(source.number('heartbeat_timeout_seconds'));
  return { stream: { ...addressOf(source), events: source.list('event_names'), silence } };
};

const runFailed: SourceReader = (source, { destination, notes }) => {
  const workflows = source.list('workflows')?.map((name) => workflowId(name, destination));
  const withAutomations = source.flag('include_automation_runs');
  if (workflows && withAutomations)
    notes.push("It starts only when one of its workflows fails, not on other automations' failures");
  if (!workflows && withAutomations === false)
    notes.push('It starts when any automation fails, not only a workflow');
  return { run_failed: { workflows } };
};

const app: SourceReader = (source) => ({
  app: { events: source.list('reasons')?.map((reason) => source.meaningOf('reasons', reason, APP_EVENTS)) },
});

const unmatched =
  (what: string): SourceReader =>
  () =>
    refuse(`It starts on ${what}, and Unprompted has no such trigger`);

const SOURCES: Record<string, SourceReader> = {
  schedule,
  folder,
  webhook,
  rss,
  sse,
  run_failed: runFailed,
  app,
  email: unmatched('an email'),
  channel_message: unmatched('a channel message'),
};

export const anySource: SourceReader = (entry, conversion) => {
  const source = entry.part('source');
  return (source.choice('kind', SOURCES) ?? source.missing('kind'))(source, conversion);
};
