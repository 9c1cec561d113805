import type { Command } from 'commander';
import { UserError } from '../../schema/errors.ts';
import { canAsk, confirm, startedByRun } from '../ask.ts';
import { withEngine } from '../session.ts';
import { globalsOf } from '../options.ts';
import { answer, diffOf, inert, paint, print } from '../output.ts';
import { runIdOf } from '../run-ids.ts';

export function addMendCommands(program: Command): void {
  program
    .command('undo <run>')
    .description("restore the files that an agent's run changed")
    .action((id: string, _options, command: Command) =>
      withEngine(command, async (api) => {
        const { restored, kept } = await api.undo(await runIdOf(api, id));
        if (kept.length > 0) process.exitCode = 1;
        const lines = [
          ...restored.map((path) => inert(`Restored ${path}`)),
          ...kept.map(({ path, why }) => paint('yellow', `Left ${path}: ${why}`)),
        ];
        await answer(command, { restored, kept }, () =>
          lines.length > 0 ? lines : 'There is nothing to undo',
        );
      }),
    );

  program
    .command('fix <run>')
    .description('ask a model for a change that would mend a failed run')
    .option('-y, --yes', 'apply it without asking')
    .action(async (id: string, { yes }: { yes?: boolean }, command: Command) => {
      const fix = await withEngine(command, async (api) => api.suggestFix(await runIdOf(api, id)));
      if (!globalsOf(command).json)
        print(inert(fix.explanation), '', ...(await diffOf(fix.file, fix.before, fix.after)));
      // A model wrote this, so a script that has not seen it must say --yes.
      const applied = !startedByRun() && (yes ?? (canAsk() && (await confirm('Apply it?', false))));
      if (applied) await withEngine(command, (api) => api.applyFix(fix));
      await answer(command, { ...fix, applied }, () =>
        applied ? `Changed ${fix.file}` : 'Nothing was changed',
      );
    });

  program
    .command('allow <id> <tool>')
    .description("add a tool to an automation's agent")
    .action((id: string, tool: string, _options, command: Command) => {
      if (startedByRun()) throw new UserError('A run cannot allow a tool');
      return withEngine(command, async (api) => {
        await api.allowTool(id, tool);
        await answer(command, await api.show(id), () => `${id} may now use ${tool}`);
      });
    });

  program
    .command('memory <id>')
    .description("print the path of the file that holds an agent's memory")
    .action((id: string, _options, command: Command) =>
      withEngine(command, async (api) => {
        const file = await api.memoryFile(id);
        await answer(command, { file }, () => file);
      }),
    );
}
