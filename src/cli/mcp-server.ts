import { once } from 'node:events';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
  type CallToolResult,
} from '@modelcontextprotocol/sdk/types.js';
import type { Command } from 'commander';
import { ASSISTANT_TOOLS } from '../link/assistant/tools.ts';
import { build } from '../schema/build.ts';
import { messageOf } from '../schema/errors.ts';
import { withEngine } from './session.ts';

/** Serves on standard input and output until the client goes. Each call finds the engine anew, so none is held in between. */
export async function serveMcp(command: Command): Promise<void> {
  const server = new Server({ name: 'unprompted', version: build.version }, { capabilities: { tools: {} } });
  const sessions = new Set<Promise<unknown>>();

  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: ASSISTANT_TOOLS.map(({ name, title, description, inputSchema, effect }) => ({
      name,
      title,
      description,
      inputSchema,
      annotations: { readOnlyHint: effect === 'reads', destructiveHint: effect === 'acts' },
    })),
  }));

  server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
    const tool = ASSISTANT_TOOLS.find(({ name }) => name === params.name);
    return new Promise<CallToolResult>((resolve) => {
      const reply = (text: string, isError: boolean): void =>
        resolve({ content: [{ type: 'text', text }], isError });
      if (!tool) return reply(`There is no tool "${params.name}"`, true);
      // The reply goes out before the session ends, since a brief engine stays until its run is over.
      const session = withEngine(command, async (api) =>
        reply(JSON.stringify(await tool.call(api, params.arguments)), false),
      )
        .catch((error: unknown) => reply(messageOf(error), true))
        .finally(() => sessions.delete(session));
      sessions.add(session);
    });
  });

  await server.connect(new StdioServerTransport());
  await once(process.stdin, 'end');
  await Promise.all(sessions);
}
