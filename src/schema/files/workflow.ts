import * as z from 'zod';
import { step } from './action.ts';
import { json, text, valueType } from './fields.ts';

const input = z.strictObject({
  type: valueType.default('string'),
  required: z.boolean().default(false),
  default: json.optional(),
  description: text.optional(),
});
export type WorkflowInput = z.output<typeof input>;

export const workflow = z.strictObject({
  name: text.optional(),
  description: text.optional(),
  inputs: z.record(z.string(), input).default({}),
  steps: z.array(step).min(1),
  output: json.optional(),
});
export type Workflow = z.output<typeof workflow>;
