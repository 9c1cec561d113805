import * as z from 'zod';
import { ACTION_KINDS } from '../kinds.ts';
import { commandLine, conditions } from './condition.ts';
import {
  count,
  duration,
  durationOfAtLeast,
  json,
  oneOf,
  oneOrMany,
  text,
  textMap,
  untypedJson,
  valueType,
} from './fields.ts';

export const toolGrant = z.union([text, z.strictObject({ run: text })]);
export type ToolGrant = z.output<typeof toolGrant>;

export const tools = z.union([
  z.array(toolGrant),
  text.transform((names): ToolGrant[] => names.split(',').map((name) => name.trim())),
]);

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
  tools: tools.optional(),
  folders: oneOrMany(text).optional(),
  attach: oneOrMany(text).optional(),
  returns: returns.optional(),
  allow_untrusted_input: z.boolean().optional(),
});

const http = z.strictObject({
  url: text,
  method: z.enum(['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS']).transform(String).optional(),
  headers: textMap.optional(),
  json: json.optional(),
  body: z.string().optional(),
});

const call = z.strictObject({ name: text, inputs: z.record(z.string(), untypedJson).optional() });

const singleActions = {
  command: commandLine.optional(),
  shell: text.optional(),
  ask: ask.optional(),
  agent: agent.optional(),
  workflow: z.union([text.transform((name): z.output<typeof call> => ({ name })), call]).optional(),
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
    for_each: untypedJson.optional(),
    retry: retry.optional(),
    timeout: durationOfAtLeast(1).optional(),
    on_error: z.enum(['fail', 'continue']).optional(),
    always: z.boolean().optional(),
  })
  .superRefine(oneOf([...Object.keys(singleActions), 'wait', 'stop']));
export type Step = z.output<typeof step>;

/** Each step can read all before it, so checking grows with the square of their number. */
export const steps = z.array(step).min(1).max(500, 'takes at most 500 steps');

export const action = z
  .strictObject({
    ...singleActions,
    steps: steps.optional(),
    output: json.optional(),
    ...surroundings,
  })
  .superRefine(oneOf(ACTION_KINDS, true));
export type Action = z.output<typeof action>;

export const noticeAction = z
  .strictObject({ command: singleActions.command, http: singleActions.http, ...surroundings })
  .superRefine(oneOf(['command', 'http']));
