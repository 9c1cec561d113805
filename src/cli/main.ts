#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { build } from '../schema/build.ts';
import { codeOf, messageOf } from '../schema/errors.ts';
import { addApprovalCommands } from './commands/approve.ts';
import { addCheck } from './commands/check.ts';
import { addControlCommands } from './commands/control.ts';
import { addCreate } from './commands/create.ts';
import { addHistory } from './commands/history.ts';
import { addListCommands } from './commands/list.ts';
import { addMcp } from './commands/mcp.ts';
import { addMendCommands } from './commands/mend.ts';
import { addPreview } from './commands/preview.ts';
import { addRunCommands } from './commands/run.ts';
import { addSecret } from './commands/secret.ts';
import { addServe } from './commands/serve.ts';
import { addService } from './commands/service.ts';
import { addShow } from './commands/show.ts';
import { addTransferCommands } from './commands/transfer.ts';
import { addWebhook } from './commands/webhook.ts';
import { collect } from './options.ts';
import { print, printError } from './output.ts';

const WRONG_USE = 2;

const program = new Command('unprompted')
  .description('Automations that run when something happens, and tell you if it matters.')
  .version(build.version)
  .option('--json', 'print JSON')
  .option(
    '-w, --workspace <dir>',
    "take in this folder's automations (default: the one you are in); repeatable",
    collect,
  )
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('(add --help to see how it is used)')
  .exitOverride();

for (const add of [
  addServe,
  addListCommands,
  addShow,
  addCreate,
  addRunCommands,
  addHistory,
  addControlCommands,
  addApprovalCommands,
  addCheck,
  addPreview,
  addMendCommands,
  addWebhook,
  addSecret,
  addTransferCommands,
  addService,
  addMcp,
]) {
  add(program);
}

// A reader such as `head` has seen enough. An engine in this process carries on without it.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USE;
  } else {
    printError(messageOf(error));
    process.exitCode = codeOf(error) === 'usage' ? WRONG_USE : 1;
  }
  if (process.exitCode && program.opts().json)
    print(
      JSON.stringify({
        error: messageOf(error)
          .replace(/^error: /, '')
          .replace('(outputHelp)', 'Name a command'),
      }),
    );
}
// Ends at once when all is printed, whatever sockets a library has kept open.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
