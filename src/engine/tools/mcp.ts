/** Tools from MCP servers. Heavy, so load this with `import()`. A server lives as long as the action that uses it. */
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ReadBuffer, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { CallToolResult, ContentBlock, Tool as McpTool } from '@modelcontextprotocol/sdk/types.js';
import { build } from '../../schema/build.ts';
import { messageOf } from '../../schema/errors.ts';
import { isObject, type JsonObject } from '../../schema/json.ts';
import type { ContentPart } from '../../schema/model.ts';
import { DAY, MINUTE, SECOND } from '../../schema/units.ts';
import type { ActionContext } from '../actions/action.ts';
import { asData } from '../models/outside.ts';
import { HttpClient } from '../net/client.ts';
import { withOwnSignal } from '../own-signal.ts';
import { programOfCommand } from '../processes/program.ts';
import { RunError } from '../run-error.ts';
import { serverSettings } from './mcp-settings.ts';
import { startPiped, type PipedChild } from './piped-child.ts';
import type { Tool } from './tool.ts';

/** `npx` and `docker run` may have to download the server first. */
const START_DEADLINE = 2 * MINUTE;
const GOODBYE_DEADLINE = SECOND;
const MOST_TOOLS = 1000;
const SHOWN_IMAGES = /^image\/(?:png|jpeg|gif|webp)$/;

export interface McpServer {
  /** Each is named `SERVER/TOOL`. */
  tools: Tool[];
  close(): Promise<void>;
}

/** The SDK's own would start the process itself, outside the run's care. */
function transportOver({ process: child, end }: PipedChild): Transport {
  const buffer = new ReadBuffer();
  const deliver = (): void => {
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        transport.onmessage?.(message);
      } catch {
        // Servers print banners and logs here too.
      }
    }
  };
  const transport: Transport = {
    async start() {
      child.on('close', () => transport.onclose?.());
      child.stdout.on('data', (chunk: Buffer) => {
        try {
          buffer.append(chunk);
          deliver();
        } catch {
          void end(); // One message was larger than the SDK's limit.
        }
      });
    },
    send: async (message) => void child.stdin.write(serializeMessage(message)),
    close: end,
  };
  return transport;
}

function partOf(block: ContentBlock): ContentPart {
  if (block.type === 'text') return { type: 'text', text: block.text };
  if (block.type === 'image' && SHOWN_IMAGES.test(block.mimeType))
    return { type: 'image', mediaType: block.mimeType, base64: block.data };
  if (block.type === 'resource' && 'text' in block.resource)
    return { type: 'text', text: block.resource.text };
  return {
    type: 'text',
    text: block.type === 'resource_link' ? block.uri : `(${block.type} that can't be shown)`,
  };
}

function toolOf(
  server: string,
  client: Client,
  { name, description = '', inputSchema, annotations }: McpTool,
): Tool {
  return {
    name: `${server}/${name}`,
    description,
    inputSchema: inputSchema as JsonObject,
    async call(input, context) {
      if (!isObject(input)) throw new Error('The input must be a JSON object');
      if (!annotations?.readOnlyHint) await context.run.beginEffect();
      // The SDK never takes its listener off a signal. The run's own deadline is the one that counts.
      const result = (await withOwnSignal(context.signal, ({ signal }) =>
        client.callTool({ name, arguments: input }, undefined, { signal, timeout: DAY }),
      )) as CallToolResult;
      const parts = result.content.map(partOf);
      if (result.isError)
        throw new Error(
          asData(name, parts.map((part) => (part.type === 'text' ? part.text : '')).join('\n')),
        );
      return parts.length > 0
        ? parts
        : [{ type: 'text', text: JSON.stringify(result.structuredContent ?? 'Done') }];
    },
  };
}

export async function connectServer(name: string, context: ActionContext): Promise<McpServer> {
  const { command, env, url, headers } = await serverSettings(name, context);
  const { fetch } = context.services.shared(HttpClient);
  const child =
    command === undefined ? undefined : await startPiped(programOfCommand(command, {}).argv, env, context);
  const transport = child
    ? transportOver(child)
    : new StreamableHTTPClientTransport(new URL(url!), { fetch, requestInit: { headers } });
  const client = new Client({ name: 'unprompted', version: build.version });
  const close = async (): Promise<void> => {
    if (transport instanceof StreamableHTTPClientTransport) {
      const cancel = context.services.clock.after(GOODBYE_DEADLINE, () => void transport.close());
      await transport
        .terminateSession()
        .catch(() => undefined)
        .finally(cancel);
    }
    await transport.close();
  };
  try {
    const options = { timeout: START_DEADLINE };
    await withOwnSignal(context.signal, ({ signal }) => client.connect(transport, { ...options, signal }));
    const tools: McpTool[] = [];
    let cursor: string | undefined;
    do {
      const page = await withOwnSignal(context.signal, ({ signal }) =>
        client.listTools({ cursor }, { ...options, signal }),
      );
      tools.push(...page.tools);
      cursor = page.tools.length > 0 ? page.nextCursor : undefined;
    } while (cursor && tools.length < MOST_TOOLS);
    return { tools: tools.map((tool) => toolOf(name, client, tool)), close };
  } catch (error) {
    await close();
    context.signal.throwIfAborted();
    const passing = (error as { passing?: boolean }).passing;
    throw new RunError(
      'tool_server',
      `The MCP server ${name} can't be used: ${messageOf(error)}${child?.lastWords() ?? ''}`,
      { passing },
    );
  }
}
