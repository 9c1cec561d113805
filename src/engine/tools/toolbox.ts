import type { ModelRequest } from '../../schema/model.ts';
import { listOf } from '../../schema/words.ts';
import { hashOf } from '../disk.ts';
import { RunError } from '../run-error.ts';
import { fetchPage } from './fetch.ts';
import type { McpServer } from './mcp.ts';
import { memory } from './memory.ts';
import { listFiles, readFile } from './reading.ts';
import { runCommand } from './run.ts';
import { scheduleNextRun } from './schedule-next-run.ts';
import { searchFiles } from './search.ts';
import type { Tool, ToolContext } from './tool.ts';
import { deleteFile, editFile, moveFile, writeFile } from './writing.ts';

const BUILT_IN = [
  readFile,
  listFiles,
  searchFiles,
  fetchPage,
  memory,
  writeFile,
  editFile,
  moveFile,
  deleteFile,
  runCommand,
  scheduleNextRun,
];
const LONGEST_NAME = 64;

/** Providers take only letters, digits, _ and - in a tool's name. */
function nameForModel(name: string): string {
  const joined = name.replace('/', '__');
  const plain = joined.replaceAll(/[^\w-]/g, '_');
  return plain === joined && plain.length <= LONGEST_NAME
    ? plain
    : `${plain.slice(0, LONGEST_NAME - 7)}_${hashOf(name).slice(0, 6)}`;
}

/** The tools that exist for one agent, of which it is offered those that it may use. */
export class Toolbox {
  private readonly tools = new Map(BUILT_IN.map((tool) => [tool.name, tool]));
  private readonly servers: McpServer[] = [];

  constructor(private readonly context: ToolContext) {}

  /** Starts the MCP servers whose tools are listed. Call `close` even if it fails. */
  async open(): Promise<void> {
    const { permissions } = this.context;
    for (const name of permissions.servers) {
      const server = await (await import('./mcp.ts')).connectServer(name, this.context);
      this.servers.push(server);
      for (const tool of server.tools) this.tools.set(nameForModel(tool.name), tool);
      const names = server.tools.map((tool) => tool.name);
      const missing = permissions.listed.find(
        (listed) => listed.startsWith(`${name}/`) && ![`${name}/*`, ...names].includes(listed),
      );
      if (missing)
        throw new RunError(
          'invalid_definition',
          `There is no tool ${missing}. That server has ${listOf(names, 'and')}`,
        );
    }
  }

  offered(): ModelRequest['tools'] {
    return [...this.tools]
      .filter(([, tool]) => this.context.permissions.allows(tool.name))
      .map(([name, { description, inputSchema }]) => ({ name, description, inputSchema }));
  }

  /** Also one that is not offered. */
  find(name: string): Tool | undefined {
    return this.tools.get(nameForModel(name));
  }

  async close(): Promise<void> {
    await Promise.all(this.servers.map((server) => server.close()));
  }
}
