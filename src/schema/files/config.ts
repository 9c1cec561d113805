import * as z from 'zod';
import { DEFAULT_CONFIG } from '../defaults.ts';
import { commandLine } from './condition.ts';
import { count, duration, oneOf, secretName, size, text, textMap } from './fields.ts';

const provider = z.strictObject({
  api: z.enum(['openai', 'anthropic', 'ollama']).default('openai'),
  url: text.optional(),
  key: secretName.optional(),
});
export type ProviderSettings = z.output<typeof provider>;

const mcpServer = z
  .strictObject({
    command: commandLine.optional(),
    env: textMap.optional(),
    url: text.optional(),
    headers: textMap.optional(),
  })
  .superRefine(oneOf(['command', 'url']));
export type McpServerSettings = z.output<typeof mcpServer>;

export const config = z.strictObject({
  default_model: text.optional(),
  providers: z.record(z.string(), provider).default({}),
  mcp_servers: z.record(z.string(), mcpServer).default({}),
  webhooks: z
    .strictObject({
      port: z
        .int()
        .min(1)
        .max(65535)
        .default((): number => DEFAULT_CONFIG.webhooks.port),
      public_url: text.optional(),
    })
    .prefault({}),
  queues: z.record(z.string(), count).default({}),
  retention: z
    .strictObject({
      age: duration.default((): number => DEFAULT_CONFIG.retention.age),
      runs: count.default((): number => DEFAULT_CONFIG.retention.runs),
      disk: size.default((): number => DEFAULT_CONFIG.retention.disk),
    })
    .prefault({}),
});
export type Config = z.output<typeof config>;
