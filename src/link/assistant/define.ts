import { UserError } from '../../schema/errors.ts';
import { isObject } from '../../schema/json.ts';
import type { EngineApi } from '../../schema/rpc/engine.ts';

interface Parameter {
  type: 'string' | 'integer';
  description: string;
}
type Parameters = Record<string, Parameter>;
type ValuesOf<Given extends Parameters> = {
  [Name in keyof Given]: Given[Name]['type'] extends 'string' ? string : number;
};

export interface AssistantTool {
  name: string;
  title: string;
  description: string;
  /** What `proposes` waits for the user's approval. What `acts` takes effect at once. */
  effect: 'reads' | 'proposes' | 'acts';
  inputSchema: { type: 'object'; properties: Parameters; required: string[]; additionalProperties: false };
  /** Checks a model's input first. Gives JSON. */
  call(api: EngineApi, input: unknown): Promise<unknown>;
}

interface Definition<Required extends Parameters, Optional extends Parameters> extends Omit<
  AssistantTool,
  'inputSchema' | 'call'
> {
  required?: Required;
  optional?: Optional;
  call(api: EngineApi, input: ValuesOf<Required> & Partial<ValuesOf<Optional>>): Promise<unknown>;
}

/** Inputs are flat, so checking them needs no schema library on the editor's main thread. */
export function defineTool<
  Required extends Parameters = Record<never, never>,
  Optional extends Parameters = Record<never, never>,
>(definition: Definition<Required, Optional>): AssistantTool {
  const { required, optional, call, ...about } = definition;
  const properties: Parameters = { ...required, ...optional };
  const inputSchema = {
    type: 'object',
    properties,
    required: Object.keys(required ?? {}),
    additionalProperties: false,
  } as const;
  return {
    ...about,
    inputSchema,
    async call(api, input) {
      // Some models send null for what they leave out.
      const given = Object.fromEntries(
        Object.entries(isObject(input) ? input : {}).filter(([, value]) => value !== null),
      );
      for (const name of new Set([...inputSchema.required, ...Object.keys(given)])) {
        const type = Object.hasOwn(properties, name) ? properties[name]!.type : undefined;
        if (!type) throw new UserError(`${about.name} takes no "${name}"`, 'usage');
        const fits = type === 'string' ? typeof given[name] === 'string' : Number.isInteger(given[name]);
        if (!fits)
          throw new UserError(
            `${about.name} needs "${name}" as ${type === 'string' ? 'text' : 'a whole number'}`,
            'usage',
          );
      }
      return call(api, given as ValuesOf<Required> & Partial<ValuesOf<Optional>>);
    },
  };
}
