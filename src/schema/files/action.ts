import * as z from 'zod';
import { ACTION_KINDS } from '../kinds.ts';
import { commandLine, conditions } from './condition.ts';
import { count, duration, json, oneOf, oneOrMany, text, textMap, valueType } from './fields.ts';

export const toolGrant = z.union([text, z.strictObject({ run: text })]);
export type ToolGrant = z.output<typeof toolGrant>;

const returns = z.record(z.string(), valueType);

const ask = z.strictObject({
  prompt: text,
  model: text.optional(),
  attach: oneOrMany(text).optional(),
  returns: returns.optional(),
});

const agent = z.strictObject({
  instructions: text,
  name: text.optional(),
  model: text.optional(),
  acp: commandLine.optional(),
  tools: z.array(toolGrant).optional(),
  folders: oneOrMany(text).optional(),
  attach: oneOrMany(text).optional(),
  returns: returns.optional(),
  allow_untrusted_input: z.boolean().optional(),
});

const http = z.strictObject({
  url: text,
  method: text.optional(),
  headers: textMap.optional(),
  json: json.optional(),
  body: z.string().optional(),
});

const singleActions = {
  command: commandLine.optional(),
  shell: text.optional(),
  ask: ask.optional(),
  agent: agent.optional(),
  workflow: z.strictObject({ name: text, inputs: z.record(z.string(), json).optional() }).optional(),
  http: http.optional(),
  task: text.optional(),
  editor_command: z
    .union([
      text.transform((command) => ({ command, args: [] })),
      z.strictObject({ command: text, args: z.array(json).default([]) }),
    ])
    .optional(),
};

/** Settings that stand beside an action. Steps inherit them from the action that started them. */
const surroundings = {
  cwd: text.optional(),
  env: textMap.optional(),
  stdin: z.string().optional(),
  hosts: oneOrMany(text).optional(),
  worktree: z.boolean().optional(),
  run_as: text.optional(),
  allow_untrusted_input: z.boolean().optional(),
};
export type Surroundings = z.output<z.ZodObject<typeof surroundings>>;

export const retry = z.strictObject({
  attempts: count.optional(),
  after: oneOrMany(duration).optional(),
  interrupted: z.boolean().optional(),
});
export type Retry = z.output<typeof retry>;

export const step = z
  .strictObject({
    id: text,
    ...singleActions,
    ...surroundings,
    wait: duration.optional(),
    stop: z.enum(['skipped', 'failed']).optional(),
    message: text.optional(),
    if: conditions.optional(),
    for_each: json.optional(),
    retry: retry.optional(),
    timeout: duration.optional(),
    on_error: z.enum(['fail', 'continue']).optional(),
    always: z.boolean().optional(),
  })
  .superRefine(oneOf([...Object.keys(singleActions), 'wait', 'stop']));
export type Step = z.output<typeof step>;

export const action = z
  .strictObject({
    ...singleActions,
    steps: z.array(step).min(1).optional(),
    output: json.optional(),
    ...surroundings,
  })
  .superRefine(oneOf(ACTION_KINDS, true));
export type Action = z.output<typeof action>;

export const noticeAction = z
  .strictObject({ command: singleActions.command, http: singleActions.http, ...surroundings })
  .superRefine(oneOf(['command', 'http']));
