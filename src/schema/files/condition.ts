import * as z from 'zod';
import { bareName, oneOf, oneOrMany, parsed, scalarText, text } from './fields.ts';

export interface Condition {
  value?: string;
  contains?: string;
  contains_any?: string[];
  contains_all?: string[];
  equals?: string | number | boolean;
  matches?: string;
  glob?: string[];
  above?: number;
  below?: number;
  exists?: boolean;
  not?: Condition;
  any?: Condition[];
  between?: string;
  computer?: string;
  command?: string | string[];
  shell?: string;
  /** For `command` and `shell`. */
  env?: Record<string, string>;
  stdin?: string;
}

export const OPERATORS = [
  'contains',
  'contains_any',
  'contains_all',
  'equals',
  'matches',
  'glob',
  'above',
  'below',
  'exists',
] as const;

function readHours(given: string): string | undefined {
  const ends = given
    .split(/[-–]| to | and /i)
    .map((end) => /^(?:(?:[01]?\d|2[0-3]):[0-5]\d|24:00)$/.exec(end.trim())?.[0].padStart(5, '0'));
  return ends.length === 2 && ends.every(Boolean) && ends[0] !== ends[1] ? ends.join('-') : undefined;
}

export const commandLine = z.union([text, z.array(scalarText).min(1)]);

export const condition: z.ZodType<Condition> = z.lazy(() =>
  z
    .strictObject({
      value: bareName.optional(),
      contains: scalarText.optional(),
      contains_any: oneOrMany(scalarText).optional(),
      contains_all: oneOrMany(scalarText).optional(),
      equals: z.union([z.string(), z.number(), z.boolean()]).optional(),
      matches: text.optional(),
      glob: oneOrMany(text).optional(),
      above: z.number().optional(),
      below: z.number().optional(),
      exists: z.boolean().optional(),
      not: condition.optional(),
      any: z.array(condition).min(1).optional(),
      between: parsed(readHours, 'a span of the day such as 09:00-17:00').optional(),
      computer: text.optional(),
      command: commandLine.optional(),
      shell: text.optional(),
      env: z.record(z.string(), scalarText).optional(),
      stdin: z.string().optional(),
    })
    .superRefine(oneOf(['value', 'not', 'any', 'between', 'computer', 'command', 'shell'])),
);

export const conditions = oneOrMany(condition);
