import type { Command } from 'commander';

export function addMcp(program: Command): void {
  program
    .command('mcp')
    .description(
      'let a coding agent list, draft, pause and run automations, as an MCP server on standard input and output',
    )
    .action(async (_options, command: Command) => (await import('../mcp-server.ts')).serveMcp(command));
}
