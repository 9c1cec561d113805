import * as z from 'zod';
import { action, noticeAction, retry } from './action.ts';
import { conditions } from './condition.ts';
import { count, duration, durationOfAtLeast, oneOf, text } from './fields.ts';
import { batch } from './schedule.ts';
import { when } from './when.ts';

const notify = z.union([
  z.enum(['always', 'on_change', 'on_failure', 'never', 'available', 'significant']),
  z
    .strictObject({ below: z.number().optional(), above: z.number().optional(), currency: text.optional() })
    .superRefine(oneOf(['below', 'above'])),
]);
export type NotifyRule = z.output<typeof notify>;

const queue = z.strictObject({
  name: text.default('default'),
  overlap: z.boolean().default(false),
  missed: z.enum(['once', 'skip', 'all']).default('once'),
  max_late: duration.optional(),
  max_waiting: count.default(1000),
  keep: z.literal('latest').optional(),
  key: text.optional(),
});

const limits = z.strictObject({
  timeout: durationOfAtLeast(1).optional(),
  steps: count.default(30),
  tokens: count.default(200_000),
  model_runs_per_day: count.default(100),
});

export const automation = z.strictObject({
  name: text.optional(),
  description: text.optional(),
  enabled: z.boolean().default(true),
  when,
  batch: batch.optional(),
  only_when: conditions.prefault([]),
  do: action.optional(),
  notify: notify.optional(),
  notify_via: noticeAction.optional(),
  save: z.strictObject({ path: text, append: z.boolean().default(false) }).optional(),
  queue: queue.prefault({}),
  retry: retry.prefault({}),
  limits: limits.prefault({}),
  thread: z.enum(['new', 'keep']).optional(),
  allow_untrusted_input: z.boolean().optional(),
});

/** A checked file: plain JSON, with defaults filled in, durations in milliseconds and sizes in bytes. */
export type Automation = z.output<typeof automation>;
