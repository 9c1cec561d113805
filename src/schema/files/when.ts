import * as z from 'zod';
import { SETTLE_TIERS } from '../defaults.ts';
import { EDITOR_EVENTS, TRIGGER_KINDS, WEBHOOK_PROVIDERS } from '../kinds.ts';
import { parseDuration, SECOND } from '../units.ts';
import {
  count,
  durationOfAtLeast,
  oneOf,
  oneOrMany,
  parsed,
  secretName,
  size,
  text,
  textMap,
} from './fields.ts';
import { schedule } from './schedule.ts';

const settle = parsed(
  (value) =>
    Object.entries(SETTLE_TIERS).find(([tier]) => tier === value.trim().toLowerCase())?.[1] ??
    parseDuration(value),
  `one of ${Object.keys(SETTLE_TIERS).join(', ')}, or a duration`,
);

const folder = z.strictObject({
  path: text,
  recursive: z.boolean().default(false),
  settle: settle.prefault('balanced'),
  events: oneOrMany(z.enum(['added', 'changed', 'removed'])).prefault(['added', 'changed', 'removed']),
  include: oneOrMany(text).optional(),
  exclude: oneOrMany(text).optional(),
  per_file: z.boolean().default(false),
});

const webhook = z.strictObject({
  provider: z.enum(WEBHOOK_PROVIDERS).default('generic'),
  secret: secretName.optional(),
  verification: z.enum(['hmac_sha256', 'shared_secret_header', 'none']).optional(),
  signature_header: text.optional(),
  signature_prefix: z.string().optional(),
  verify_token: secretName.optional(),
  topic_arn: text.optional(),
  max_body: size.optional(),
  rate_limit: count.default(60),
});

const feed = z.strictObject({
  url: oneOrMany(text),
  every: durationOfAtLeast(SECOND).prefault('15m'),
  max_items: count.default(20),
  headers: textMap.optional(),
});

const page = z.strictObject({
  url: text,
  selector: text.optional(),
  every: durationOfAtLeast(SECOND).prefault('1h'),
  headers: textMap.optional(),
});

const stream = z.strictObject({
  url: text,
  events: oneOrMany(text).optional(),
  headers: textMap.optional(),
  silence: durationOfAtLeast(100).optional(),
});

const runFailed = z.strictObject({
  automations: oneOrMany(text).optional(),
  workflows: oneOrMany(text).optional(),
});

const app = z.strictObject({
  events: oneOrMany(z.enum(['started', 'enabled', 'changed'])).prefault(['started']),
});

const editor = z.strictObject({ event: z.enum(EDITOR_EVENTS), settle: settle.prefault('balanced') });

export const when = z
  .strictObject({
    schedule: schedule.optional(),
    folder: folder.optional(),
    webhook: webhook.optional(),
    feed: feed.optional(),
    page: page.optional(),
    stream: stream.optional(),
    run_failed: runFailed.optional(),
    app: app.optional(),
    editor: editor.optional(),
    after: z.strictObject({ automation: text }).optional(),
  })
  .superRefine(oneOf(TRIGGER_KINDS));
export type When = z.output<typeof when>;
