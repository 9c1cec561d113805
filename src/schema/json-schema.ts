import * as z from 'zod';
import { automation } from './files/automation.ts';
import { config } from './files/config.ts';
import { workflow } from './files/workflow.ts';
import { isObject, type Json, type JsonObject } from './json.ts';
import { KEY_HELP } from './key-help.ts';

/** Adds hover help, and admits what the reader does, so that an editor underlines no sound file. */
function finish(schema: Json | undefined, key: string): void {
  if (!isObject(schema)) return;
  const { properties, definitions, anyOf, allOf, items, additionalProperties } = schema;
  for (const [name, property] of Object.entries(isObject(properties) ? properties : {})) {
    (property as JsonObject).description = KEY_HELP[`${key}.${name}`] ?? KEY_HELP[name];
    finish(property, name);
  }
  for (const inner of [anyOf, allOf, items, additionalProperties, Object.values(definitions ?? {})].flat())
    finish(inner, key);
  if (schema.type === 'string' && !schema.enum && !schema.const)
    schema.type = ['string', 'number', 'boolean'];
  if (schema.type === 'object' && !schema.required && key !== 'do') schema.type = ['object', 'null'];
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  delete schema.pattern;
}

function schemaOf(source: z.ZodType, title: string): JsonObject {
  const schema = z.toJSONSchema(source, { io: 'input', target: 'draft-7' }) as JsonObject;
  finish(schema, '');
  return { title, ...schema };
}

/** For completion and hover help in editors. The reader's checks go further. */
export function jsonSchemas(): Record<'automation' | 'workflow' | 'config', JsonObject> {
  return {
    automation: schemaOf(automation, 'Unprompted automation'),
    workflow: schemaOf(workflow, 'Unprompted workflow'),
    config: schemaOf(config, 'Unprompted settings'),
  };
}
