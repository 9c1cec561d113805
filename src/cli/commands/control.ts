import type { Command } from 'commander';
import { UserError } from '../../schema/errors.ts';
import { confirm, startedByRun } from '../ask.ts';
import { withEngine } from '../session.ts';
import { answer, inert } from '../output.ts';
import { localTime } from '../run-words.ts';

function refuseUnlessOneOf(named: boolean, all: boolean | undefined, command: Command): void {
  if (named === Boolean(all)) throw new UserError(`Name what to ${command.name()}, or give --all`, 'usage');
}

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
          rows.map(({ id, enabled, next_run: next }) => {
            if (name === 'pause') return inert(`Paused ${id}`);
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
    .action((id: string, { yes }: { yes?: boolean }, command: Command) =>
      withEngine(command, async (api) => {
        const { key, file } = await api.show(id);
        if (startedByRun())
          return answer(command, await api.proposeDeletion(key), () => `Deleting ${id} waits for approval`);
        const deleted = await confirm(`Delete ${inert(file)} and its history?`, yes);
        if (deleted) await api.delete(key);
        await answer(command, { key, deleted }, () => (deleted ? `Deleted ${id}` : 'Nothing was deleted'));
      }),
    );
}
