import type { Command } from 'commander';
import { UserError } from '../../schema/errors.ts';
import { readSecret } from '../ask.ts';
import { withEngine } from '../session.ts';
import { answer, printNote } from '../output.ts';
import { table } from '../table.ts';

export function addSecret(program: Command): void {
  const secret = program
    .command('secret')
    .description('manage the secrets that serve when no editor is open');

  secret
    .command('list', { isDefault: true })
    .description('list their names, and where each is read from')
    .showHelpAfterError('(the commands are list, set and delete)')
    .action((_options, command: Command) =>
      withEngine(command, async (api) => {
        const secrets = await api.listSecrets();
        await answer(command, secrets, () =>
          table(
            ['name', 'read from'],
            secrets.map(({ name, source }) => [name, source]),
            'There are no secrets yet. Try: unprompted secret set NAME',
          ),
        );
      }),
    );

  secret
    .command('set <name>')
    .description("store one, typed or piped in; an agent's own is named AGENT/NAME")
    .showHelpAfterError('(the value is typed or piped in, never an argument)')
    .action(async (name: string, _options, command: Command) => {
      const value = await readSecret(name);
      await withEngine(command, async (api) => {
        await api.setSecret(name, value);
        const source = (await api.listSecrets()).find((known) => known.name === name)?.source;
        if (source !== 'file')
          printNote(`The ${source} has a secret of this name too, and comes first.`, 'yellow');
        await answer(command, { name, source }, () => `Stored ${name}`);
      });
    });

  secret
    .command('delete <name>')
    .aliases(['remove', 'rm'])
    .description('remove one')
    .action((name: string, _options, command: Command) =>
      withEngine(command, async (api) => {
        if (!(await api.listSecrets()).some((known) => known.name === name))
          throw new UserError(`There is no secret ${name}`, 'usage');
        await api.setSecret(name, null);
        const left = (await api.listSecrets()).find((known) => known.name === name)?.source;
        await answer(command, { name, deleted: !left }, () =>
          left ? `${name} is still set in the ${left}` : `Removed ${name}`,
        );
      }),
    );
}
