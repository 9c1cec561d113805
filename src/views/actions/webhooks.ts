import * as vscode from 'vscode';
import { UserError } from '../../schema/errors.ts';
import type { WebhookDetails } from '../../schema/rpc/webhooks.ts';
import { registerCommands } from '../commands.ts';
import type { Shell } from '../shell.ts';
import { plainLabel, plainMessage } from '../text.ts';
import { onAutomation } from './automations.ts';
import { acknowledge, confirm } from './confirm.ts';

async function copy(what: string, text: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  acknowledge(`Copied the ${what}`);
}

async function copyUrl({ url, publicUrl }: WebhookDetails): Promise<void> {
  if (publicUrl === null) return copy('URL', url);
  const chosen = await vscode.window.showQuickPick(
    [
      { label: 'The public URL', detail: plainLabel(publicUrl), address: publicUrl },
      { label: 'The URL on this machine', detail: url, address: url },
    ],
    { placeHolder: 'Copy which address?' },
  );
  if (chosen) await copy('URL', chosen.address);
}

async function copySecret({ secret, verifyToken }: WebhookDetails): Promise<void> {
  if (verifyToken !== null) {
    const chosen = await vscode.window.showQuickPick(['The verify token', 'The secret'], {
      placeHolder: 'Copy which?',
    });
    if (chosen === undefined) return;
    if (chosen === 'The verify token') return copy('verify token', verifyToken);
  }
  if (secret === null) throw new UserError('This webhook has no secret to copy');
  return copy('secret', secret);
}

function copyCurl({ curl }: WebhookDetails): Promise<void> {
  if (curl === null) throw new UserError('Only the provider can sign a delivery for this webhook');
  return copy('curl command', curl);
}

async function sendTest({ api }: Shell, key: string): Promise<void> {
  const { status, body } = await api.sendTestDelivery(key);
  if (status >= 300) throw new UserError(`The test delivery was refused with ${status}: ${body}`);
  void vscode.window
    .showInformationMessage(plainMessage(`The test delivery was answered with ${status}.`), 'Show History')
    .then(
      (choice) => choice && vscode.commands.executeCommand('unprompted.showHistory', { automation: key }),
    );
}

async function rotate({ api }: Shell, key: string, what: 'url' | 'secret'): Promise<void> {
  const noun = what === 'url' ? 'URL' : 'secret';
  const detail = `The present ${noun} stops working at once. The new one is copied, for you to give to each sender.`;
  const { name } = await api.show(key);
  if (!(await confirm(`Rotate the ${noun} of "${name}"?`, detail, 'Rotate'))) return;
  await (what === 'url' ? copyUrl : copySecret)(await api.rotateWebhook(key, what));
}

export function registerWebhookCommands(shell: Shell): void {
  const onWebhook = (act: (key: string) => Promise<void>): ReturnType<typeof onAutomation> =>
    onAutomation(
      shell,
      {
        placeHolder: 'Which webhook?',
        only: ({ trigger }) => trigger === 'webhook',
        none: 'No automation has a webhook.',
      },
      act,
    );
  const onDetails = (act: (details: WebhookDetails) => Promise<void>): ReturnType<typeof onAutomation> =>
    onWebhook(async (key) => act(await shell.api.webhookDetails(key)));
  registerCommands(shell, {
    copyWebhookUrl: onDetails(copyUrl),
    copyWebhookSecret: onDetails(copySecret),
    copyWebhookCurl: onDetails(copyCurl),
    sendTestDelivery: onWebhook((key) => sendTest(shell, key)),
    rotateWebhookUrl: onWebhook((key) => rotate(shell, key, 'url')),
    rotateWebhookSecret: onWebhook((key) => rotate(shell, key, 'secret')),
  });
}
