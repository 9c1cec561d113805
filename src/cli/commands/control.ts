import type { Command } from 'commander';
import { confirm, startedByRun } from '../ask.ts';
import { withEngine } from '../session.ts';
import { refuseUnlessOneOf } from '../options.ts';
import { answer, inert } from '../output.ts';
import { localTime } from '../run-words.ts';

function addPausing(program: Command, name: 'pause' | 'resume', description: string): void {
  program
    .command(`${name} [ids...]`)
    .description(description)
    .option('--all', 'every automation')
    .action((ids: string[], { all }: { all?: boolean }, command: Command) => {
      refuseUnlessOneOf(ids.length > 0, all, command);
      return withEngine(command, async (api) => {
        const refs = all ? (await api.list()).map(({ key }) => key) : ids;
        await api.setPaused(refs, name === 'pause');
        const rows = await Promise.all(refs.map((ref) => api.show(ref)));
        await answer(command, ids.length === 1 ? rows[0] : rows, () =>
          rows.map(({ id, enabled, problem, next_run: next }) => {
            if (name === 'pause') return inert(`Paused ${id}`);
            if (enabled && problem && !next) return inert(`Resumed ${id}. It needs attention: ${problem}`);
            return inert(
              enabled
                ? `Resumed ${id}${next ? `; it runs next at ${localTime(next)}` : ''}`
                : `${id} stays off: its file says "enabled: false"`,
            );
          }),
        );
      });
    });
}

export function addControlCommands(program: Command): void {
  addPausing(program, 'pause', 'turn automations off on this machine; no file changes');
  addPausing(program, 'resume', 'turn automations on again; nothing is replayed');

  program
    .command('stop [id]')
    .description("stop a run, or all of an automation's running and waiting runs")
    .option('--all', 'every run')
    .action((id: string | undefined, { all }: { all?: boolean }, command: Command) => {
      refuseUnlessOneOf(id !== undefined, all, command);
      return withEngine(command, async (api) => {
        const stopped = await api.stop(id);
        await answer(command, { stopped }, () =>
          stopped === 0
            ? 'Nothing was running or waiting'
            : `Stopped ${stopped} run${stopped === 1 ? '' : 's'}`,
        );
      });
    });

  program
    .command('delete <id>')
    .description("delete an automation's file and its history")
    .option('-y, --yes', 'do not ask')
    .action(async (id: string, { yes }: { yes?: boolean }, command: Command) => {
      if (startedByRun()) {
        const row = await withEngine(command, (api) => api.proposeDeletion(id));
        return answer(command, row, () => `Deleting ${id} waits for approval`);
      }
      const { key, file } = await withEngine(command, (api) => api.show(id));
      const deleted = await confirm(`Delete ${inert(file)} and its history?`, yes);
      if (deleted) await withEngine(command, (api) => api.delete(key));
      await answer(command, { key, deleted }, () => (deleted ? `Deleted ${id}` : 'Nothing was deleted'));
    });
}
