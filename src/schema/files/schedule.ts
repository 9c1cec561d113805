import * as z from 'zod';
import { SECOND } from '../units.ts';
import { durationOfAtLeast, oneOf, oneOrMany, scalarText, text } from './fields.ts';

export const schedule = z
  .strictObject({
    once: text.optional(),
    every: durationOfAtLeast(SECOND).optional(),
    cron: text.optional(),
    repeat: z.enum(['hourly', 'daily', 'weekly', 'monthly', 'yearly']).optional(),
    at: scalarText.optional(),
    on: oneOrMany(scalarText).optional(),
    timezone: text.optional(),
  })
  .superRefine(oneOf(['once', 'every', 'cron', 'repeat']));
export type Schedule = z.output<typeof schedule>;

export const batch = z
  .strictObject({
    cron: text.optional(),
    every: durationOfAtLeast(SECOND).optional(),
    timezone: text.optional(),
  })
  .superRefine(oneOf(['cron', 'every']));
