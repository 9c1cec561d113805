import type { Command } from 'commander';
import { homeFolder } from '../../link/home.ts';
import { UserError } from '../../schema/errors.ts';
import type { WindowNeeds } from '../../schema/rpc/engine.ts';
import { canAsk, confirm, startedByRun } from '../ask.ts';
import { answer, facts, printNote } from '../output.ts';
import { withEngine } from '../session.ts';

function installer(): Promise<typeof import('../service/install.ts')> {
  if (process.env.UNPROMPTED_URL)
    throw new UserError('The service belongs to this machine. Unset UNPROMPTED_URL first', 'usage');
  return import('../service/install.ts');
}

/** Says what the service can't do alone, and offers to copy the secrets that it would lack. */
async function reviewNeeds(command: Command, copySecrets: boolean | undefined): Promise<WindowNeeds> {
  const { automations, secrets } = await withEngine(command, (api) => api.windowNeeds());
  for (const { name, why } of automations) printNote(`${name} still needs a window: ${why}`, 'yellow');
  if (secrets.length === 0) return { automations, secrets };
  const question = `The service can't read the secrets ${secrets.join(', ')}. Copy them to a file that only you can read?`;
  const copying = copySecrets ?? (canAsk() && (await confirm(question, false)));
  const lacking = copying ? await withEngine(command, (api) => api.copySecretsToFile(secrets)) : secrets;
  for (const name of lacking)
    printNote(`The service lacks the secret ${name}. Give it with: unprompted secret set ${name}`, 'yellow');
  return { automations, secrets: lacking };
}

export function addService(program: Command): void {
  const service = program
    .command('service')
    .description('keep automations running when the editor is closed');

  service
    .command('install')
    .description('run the engine as a service of your user account, or update the one that is there')
    .option('--copy-secrets', 'copy the secrets that it needs to the owner-only file, without asking')
    .action(async ({ copySecrets }: { copySecrets?: boolean }, command: Command) => {
      if (startedByRun()) throw new UserError('A run cannot install the service');
      const { installService, serviceStatus } = await installer();
      const needs = await reviewNeeds(command, copySecrets);
      await installService(homeFolder());
      const status = await serviceStatus(homeFolder());
      await answer(command, { ...status, needs }, () => `The service is installed with ${status.manager}`);
    });

  service
    .command('status', { isDefault: true })
    .description('say whether it is installed and running')
    .showHelpAfterError('(the commands are install, status and uninstall)')
    .action(async (_options, command: Command) => {
      const status = await (await installer()).serviceStatus(homeFolder());
      const { owner } = await withEngine(command, (api) => api.status());
      await answer(command, { ...status, owns_engine: owner === 'service' }, () =>
        facts([
          [
            'Service',
            status.installed
              ? `installed with ${status.manager}, ${status.active ? 'active' : 'not active'}`
              : 'not installed',
          ],
          ['Version', status.version],
          ['Engine', owner === 'brief' ? 'not running' : `owned by the ${owner}`],
          ['Files', status.files.join('\n')],
        ]),
      );
    });

  service
    .command('uninstall')
    .description('stop and remove it; automations and history stay')
    .action(async (_options, command: Command) => {
      await (await installer()).uninstallService(homeFolder());
      await answer(command, { installed: false }, () => 'The service is removed');
    });
}
