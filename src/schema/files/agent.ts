import * as z from 'zod';
import { tools } from './action.ts';
import { oneOrMany, text } from './fields.ts';

export const agentFrontMatter = z.strictObject({
  name: text.optional(),
  description: text.optional(),
  model: text.optional(),
  tools: tools.optional(),
  knowledge: oneOrMany(text).optional(),
});
export type Agent = z.output<typeof agentFrontMatter> & { instructions: string };
