import * as z from 'zod';
import type { Json, JsonObject } from '../../schema/json.ts';
import type { ContentPart } from '../../schema/model.ts';
import type { ActionContext } from '../actions/action.ts';
import type { Permissions } from './permissions.ts';

/** Of one result, this many characters reach the model: about 10,000 tokens, paid again at each later step. */
export const LONGEST_RESULT = 40_000;

export interface ToolContext extends ActionContext {
  permissions: Permissions;
}

/** Our own words, or content that others wrote and that is marked as data. */
export type ToolResult = string | ContentPart[];

export interface Tool {
  name: string;
  description: string;
  inputSchema: JsonObject;
  /** Throws a `Refusal` if the rules forbid it. The model reads any other error too, except a `RunError`. */
  call(input: Json, context: ToolContext): Promise<ToolResult>;
}

export const found = (text: string): ContentPart[] => [{ type: 'text', text }];

export function defineTool<Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: Shape,
  call: (input: z.output<z.ZodObject<Shape>>, context: ToolContext) => Promise<ToolResult>,
): Tool {
  const schema = z.object(shape);
  const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(schema, { io: 'input' });
  return {
    name,
    description,
    inputSchema: inputSchema as JsonObject,
    async call(input, context) {
      // Models write null for what they mean to leave out.
      const parsed = schema.safeParse(
        Object.fromEntries(Object.entries(input ?? {}).filter(([, value]) => value !== null)),
      );
      if (!parsed.success)
        throw new Error(`The input does not fit ${name}:\n${z.prettifyError(parsed.error)}`);
      return call(parsed.data, context);
    },
  };
}

export const offsetField = z
  .number()
  .min(0)
  .default(0)
  .describe('Characters to skip, to read on in a long text');

/** A long text is read in pages. Secrets are masked first, so that no page starts or ends inside one. */
export function pageOf(content: ContentPart, offset: number, { services }: ToolContext): ContentPart[] {
  if (content.type === 'image') return [content];
  const text = services.secrets.mask.text(content.text);
  const end = offset + LONGEST_RESULT - 200;
  const more = end < text.length ? `\n(${text.length - end} characters follow; use offset ${end})` : '';
  return found(Buffer.from(text.slice(offset, end)).toString() + more);
}
