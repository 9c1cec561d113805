import { Argument, type Command } from 'commander';
import { UserError } from '../../schema/errors.ts';
import type { EngineApi } from '../../schema/rpc/engine.ts';
import type { WebhookDetails } from '../../schema/rpc/webhooks.ts';
import { withEngine } from '../session.ts';
import { answer, facts } from '../output.ts';

const PARTS: Record<string, [description: string, pick: (details: WebhookDetails) => string | null]> = {
  url: ['print its address', ({ url, publicUrl }) => publicUrl ?? url],
  secret: ['print its secret', ({ secret }) => secret],
  'verify-token': ["print the token that Meta's set-up asks for", ({ verifyToken }) => verifyToken],
  curl: ['print a curl line that it accepts', ({ curl }) => curl],
};

async function sendTest(
  api: EngineApi,
  id: string,
  body: string | undefined,
  command: Command,
): Promise<void> {
  const reply = await api.sendTestDelivery(id, body);
  if (reply.status >= 300) process.exitCode = 1;
  await answer(command, reply, () => `${reply.status} ${reply.body}`);
}

export function addWebhook(program: Command): void {
  const webhook = program.command('webhook').description("a webhook's address, secret and test delivery");

  for (const [name, [description, pick]] of Object.entries(PARTS)) {
    webhook
      .command(`${name} <id>`)
      .description(description)
      .action((id: string, _options, command: Command) =>
        withEngine(command, async (api) => {
          const value = pick(await api.webhookDetails(id));
          if (value === null)
            throw new UserError(`${id} has no ${name === 'curl' ? 'request that curl could sign' : name}`);
          await answer(command, { [name]: value }, () => value);
        }),
      );
  }

  webhook
    .command('test <id>')
    .description('send it a signed delivery')
    .option('--body <text>', 'the body (default: a sample)')
    .action((id: string, { body }: { body?: string }, command: Command) =>
      withEngine(command, (api) => sendTest(api, id, body, command)),
    );

  webhook
    .command('rotate <id>')
    .description('replace its address or secret; the old one stops working at once')
    .addArgument(new Argument('<what>').choices(['url', 'secret']))
    .action((id: string, what: 'url' | 'secret', _options, command: Command) =>
      withEngine(command, async (api) => {
        const value = PARTS[what]![1](await api.rotateWebhook(id, what));
        await answer(command, { [what]: value }, () => facts([[`New ${what}`, value]]));
      }),
    );
}
