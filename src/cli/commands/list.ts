import type { Command } from 'commander';
import type { AutomationRow, AutomationState } from '../../schema/rpc/automations.ts';
import { NO_ENGINE, withEngine } from '../session.ts';
import { wholeNumber } from '../options.ts';
import { answer, facts, printNote, type Colour } from '../output.ts';
import { localTime, STATUS_COLOURS } from '../run-words.ts';
import { table, type Cell } from '../table.ts';

export const STATE_WORDS: Record<AutomationState, [string, Colour]> = {
  on: ['on', 'green'],
  paused: ['paused', 'dim'],
  disabled: ['disabled', 'dim'],
  finished: ['finished', 'dim'],
  needs_approval: ['needs approval', 'yellow'],
  needs_attention: ['needs attention', 'red'],
};

function listed(rows: AutomationRow[]): Promise<string[]> {
  const uses = new Map<string, number>();
  for (const { id } of rows) uses.set(id, (uses.get(id) ?? 0) + 1);
  const cells = rows.map(
    ({ id, key, state, running, last_run: last, next_run: next, problem, sentence }): Cell[] => [
      uses.get(id) === 1 ? id : key,
      running > 0 ? ['running', 'cyan'] : STATE_WORDS[state],
      last ? [last.status, STATUS_COLOURS[last.status]] : '',
      localTime(next),
      problem && state !== 'needs_approval' ? [problem, 'yellow'] : sentence,
    ],
  );
  return table(['id', 'state', 'last', 'next run', 'what it does'], cells);
}

export function addListCommands(program: Command): void {
  program
    .command('list')
    .alias('ls')
    .description('list the automations')
    .action((_options, command: Command) =>
      withEngine(command, async (api) => {
        const [rows, status] = await Promise.all([api.list(), api.status()]);
        for (const problem of status.problems) printNote(problem, 'yellow');
        await answer(command, rows, () => {
          if (rows.length === 0) return 'There are no automations yet. Try: unprompted create --help';
          if (status.owner === 'brief') printNote(NO_ENGINE, 'dim');
          return listed(rows);
        });
      }),
    );

  program
    .command('next <id>')
    .description('list the next times that an automation is due')
    .option('--after <time>', 'start from this time (default: now)')
    .option('--count <n>', 'how many', wholeNumber, 5)
    .action((id: string, options: { after?: string; count: number }, command: Command) =>
      withEngine(command, async (api) => {
        const times = await api.next(id, options);
        await answer(
          command,
          times,
          () => times.map((time) => `${localTime(time)}  ${time}`).join('\n') || `${id} has no time to come`,
        );
      }),
    );

  program
    .command('library')
    .description('list the workflows and agents')
    .action((_options, command: Command) =>
      withEngine(command, async (api) => {
        const rows = await api.library();
        const cells = rows.map(({ kind, key, name, description, problem }): Cell[] => [
          kind,
          key,
          problem ? [problem, 'yellow'] : (description ?? name),
        ]);
        await answer(command, rows, () =>
          table(['kind', 'id', 'what it is'], cells, 'There are no workflows or agents yet'),
        );
      }),
    );

  program
    .command('models')
    .description('list the models that can be used')
    .action((_options, command: Command) =>
      withEngine(command, async (api) => {
        const models = await api.listModels();
        await answer(command, models, () =>
          table(
            ['model', 'name'],
            models.map(({ id, label }) => [id, label]),
            'No model is available. Open the editor, start Ollama, or add a provider to config.yaml',
          ),
        );
      }),
    );

  program
    .command('status')
    .description('say who owns the engine, and what it is doing')
    .action((_options, command: Command) =>
      withEngine(command, async (api) => {
        const status = await api.status();
        await answer(command, status, () =>
          facts([
            [
              'Engine',
              status.owner === 'brief'
                ? NO_ENGINE
                : `${status.owner}, process ${status.pid} on ${status.computer}, version ${status.version}`,
            ],
            ['Home', status.home],
            ['Runs', `${status.running} running, ${status.waiting} waiting, ${status.unread} unread`],
            ['Problems', status.problems.join('\n'), 'yellow'],
          ]),
        );
      }),
    );
}
