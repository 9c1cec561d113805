import type { Command } from 'commander';
import type { JsonObject } from '../../schema/json.ts';
import { assignment } from '../options.ts';
import { runIdOf } from '../run-ids.ts';
import { startRun } from '../watch-run.ts';

interface Options {
  wait?: boolean;
  workflow?: boolean;
  input?: JsonObject;
}

const WAIT = ['--wait', 'stream its output until it ends'] as const;

export function addRunCommands(program: Command): void {
  program
    .command('run <id>')
    .description('run an automation, or a workflow, now')
    .option(...WAIT)
    .option('--workflow', 'the id is a workflow')
    .option('--input <name=value>', "a workflow's input; repeatable", assignment)
    .action((id: string, { wait, workflow, input }: Options, command: Command) =>
      startRun(command, wait, (api) =>
        (workflow ?? input) ? api.runWorkflow(id, input ?? {}) : api.runNow(id),
      ),
    );

  program
    .command('replay <run>')
    .description("run a past event again on today's definition (an automation's id means its last run)")
    .option(...WAIT)
    .action((id: string, { wait }: Options, command: Command) =>
      startRun(command, wait, async (api) => api.replay(await runIdOf(api, id))),
    );

  program
    .command('retry <run>')
    .description('like replay, but a workflow goes on from the step that failed')
    .option(...WAIT)
    .action((id: string, { wait }: Options, command: Command) =>
      startRun(command, wait, async (api) => api.retry(await runIdOf(api, id))),
    );

  program
    .command('reply <run> <text>')
    .description("carry on a model's conversation")
    .action((id: string, text: string, _options, command: Command) =>
      startRun(command, true, async (api) => api.reply(await runIdOf(api, id), text)),
    );
}
