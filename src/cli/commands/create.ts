import type { Command } from 'commander';
import type { Options } from '../creating.ts';
import { assignment, collect } from '../options.ts';
import { answer } from '../output.ts';
import { table } from '../table.ts';

export function addCreate(program: Command): void {
  program
    .command('create [description...]')
    .description(
      'create an automation from a description or from flags; in the home, unless --workspace is given',
    )
    .option('--name <name>', 'its name')
    .option('--id <id>', "its file's name (default: from the name)")
    .option('--idea <id>', 'start from one of "unprompted ideas"')
    .option('--copy <id>', 'start from another automation')
    .option('--dry-run', 'print the file and save nothing')
    .option('-y, --yes', 'save a described automation without asking')
    .optionsGroup('When:')
    .option('--schedule <kind>', 'once, hourly, daily, weekdays, weekly, monthly or yearly')
    .option('--at <time>', 'a time of day; for hourly, a minute')
    .option('--on <days>', 'weekdays, a day of the month, MM-DD, or for once a date')
    .option('--zone <zone>', "a time zone (default: this machine's)")
    .option('--every <duration>', 'at intervals, such as "1h 30m"; also how often a feed or page is checked')
    .option('--cron <pattern>', 'on a cron pattern')
    .option('--once <time>', 'once, such as "2027-01-31 09:00"')
    .option('--folder <path>', 'when files in this folder change')
    .option('--recursive', 'its subfolders too')
    .option('--include <glob>', 'only these files; repeatable', collect)
    .option('--settle <tier>', 'how long the folder must be quiet')
    .option('--webhook [provider]', 'when a webhook is delivered')
    .option('--feed <url>', 'when this feed has a new item; repeatable', collect)
    .option('--page <url>', 'when this page changes')
    .option('--stream <url>', 'on each server-sent event')
    .option('--after <id>', 'after this automation has run')
    .optionsGroup('Do:')
    .option('--prompt <text>', 'ask a model, or instruct an agent')
    .option('--agent [name]', 'give the prompt to an agent')
    .option('--model <model>', 'such as ollama/qwen3')
    .option('--tool <tool>', 'a tool for the agent; repeatable', collect)
    .option('--command <line>', 'run a program')
    .option('--shell <script>', 'run a shell script')
    .option('--workflow <id>', 'run a workflow')
    .option('--input <name=value>', "a workflow's input; repeatable", assignment)
    .option(
      '--cwd <dir>',
      'where it runs (default: the watched folder, the workspace, or a folder of its own)',
    )
    .optionsGroup('Notify:')
    .option('--notify <rule>', 'always, on_change, on_failure, never, available or significant')
    .option('--below <amount>', 'when the price is below this')
    .option('--above <amount>', 'when the price is above this')
    .option('--currency <code>', 'such as EUR')
    .action(async (words: string[], options: Options, command: Command) =>
      (await import('../creating.ts')).create(words.join(' '), options, command),
    );

  program
    .command('ideas')
    .description('list the ready-made automations')
    .action(async (_options, command: Command) => {
      const { IDEAS: all } = await import('../../schema/ideas.ts');
      await answer(command, all, () =>
        table(
          ['idea', 'what it does'],
          all.map(({ id, summary }) => [id, summary]),
        ),
      );
    });
}
