import * as z from 'zod';
import { asType } from '../value-types.ts';
import { steps } from './action.ts';
import { json, text, untypedJson, valueType } from './fields.ts';

const input = z
  .strictObject({
    type: valueType.default('string'),
    required: z.boolean().default(false),
    default: untypedJson.optional(),
    description: text.optional(),
  })
  .transform((settings) => ({
    ...settings,
    ...(settings.default !== undefined && {
      default: asType(settings.default, settings.type) ?? settings.default,
    }),
  }));
export type WorkflowInput = z.output<typeof input>;

export const workflow = z.strictObject({
  name: text.optional(),
  description: text.optional(),
  inputs: z.record(z.string(), input).default({}),
  steps,
  output: json.optional(),
});
export type Workflow = z.output<typeof workflow>;
