import * as vscode from 'vscode';
import { build } from '../../schema/build.ts';
import { SECOND } from '../../schema/units.ts';
import { showError } from '../commands.ts';
import type { Shell } from '../shell.ts';
import { variablesOf, type Program } from './program.ts';
import { BackgroundService, IN_BACKGROUND } from './service.ts';
import { IN_TERMINAL, keepTerminalPath } from './terminal.ts';

/** The editor has better things to do while it starts. */
const LOOK_AT_SERVICE_AFTER = 5 * SECOND;

/** Does each job after those before it, and shows what one throws. */
function inTurn(): (job: () => Promise<void>) => void {
  let last = Promise.resolve();
  return (job) => void (last = last.then(job).catch(showError));
}

/** The command line beyond this window: as a service, in the terminal, and as an MCP server. */
export function registerBackground({ context, api }: Shell, home: string): void {
  const program: Program = { runtime: process.execPath, script: context.asAbsolutePath('dist/cli.js'), home };
  const service = new BackgroundService(api, program);
  const [forService, forTerminal] = [inTurn(), inTurn()];
  const followSetting = (): void => forService(() => service.settingChanged());
  const followTerminal = (): void => forTerminal(() => keepTerminalPath(context, program));
  const lookAtService = async (): Promise<void> => {
    await service.refresh();
    // A notification may never be answered, so it holds up no other job.
    service.offerIfMissing().then((wanted) => wanted && followSetting(), showError);
  };
  const timers = [setTimeout(followTerminal), setTimeout(forService, LOOK_AT_SERVICE_AFTER, lookAtService)];

  context.subscriptions.push(
    { dispose: () => timers.forEach(clearTimeout) },
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(IN_BACKGROUND)) followSetting();
      if (change.affectsConfiguration(IN_TERMINAL)) followTerminal();
    }),
    vscode.lm.registerMcpServerDefinitionProvider('unprompted.mcp', {
      provideMcpServerDefinitions: () => [
        new vscode.McpStdioServerDefinition(
          'Unprompted',
          program.runtime,
          [program.script, 'mcp'],
          variablesOf(program),
          build.version,
        ),
      ],
    }),
  );
}
