import * as vscode from 'vscode';
import { SECRET_NAME } from '../../schema/identity.ts';
import { registerCommands } from '../commands.ts';
import type { Shell } from '../shell.ts';
import { plainLabel } from '../text.ts';
import { acknowledge, confirm } from './confirm.ts';

type Place = 'editor' | 'file';

const PLACES: Record<Place, vscode.QuickPickItem> = {
  editor: { label: "The editor's secret storage", detail: 'Encrypted, and in reach while a window is open' },
  file: {
    label: 'An owner-only file',
    detail: 'Not encrypted, and in reach of the service and the command line too',
  },
};

function askName(): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title: 'Add a Secret',
    prompt: 'Its name, as in {{secrets.NAME}}. Write AGENT/NAME for one that only that agent gets',
    ignoreFocusOut: true,
    validateInput: (name) => (SECRET_NAME.test(name.trim()) ? undefined : 'Use letters, digits, _ and -'),
  });
}

/** A secret is kept in one place, so that an old value elsewhere can't take over. */
async function setSecret({ api, context }: Shell, name: string, usual: Place = 'editor'): Promise<void> {
  const typed = await vscode.window.showInputBox({
    title: plainLabel(name),
    prompt: 'Its value',
    password: true,
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() === '' ? 'The value is empty' : undefined),
  });
  if (typed === undefined) return;
  const order: Place[] = usual === 'editor' ? ['editor', 'file'] : ['file', 'editor'];
  const chosen = await vscode.window.showQuickPick(
    order.map((place) => ({ place, ...PLACES[place] })),
    { placeHolder: 'Where should it be kept?', ignoreFocusOut: true },
  );
  if (!chosen) return;
  if (chosen.place === 'editor') {
    await context.secrets.store(name, typed.trim());
    await api.setSecret(name, null);
  } else {
    await api.setSecret(name, typed.trim());
    await context.secrets.delete(name);
  }
  acknowledge(`Saved the secret ${name}`);
}

async function changeSecret(shell: Shell, name: string, place: Place): Promise<void> {
  const action = await vscode.window.showQuickPick(['Change Its Value', 'Remove It'], { placeHolder: name });
  if (action === 'Change Its Value') return setSecret(shell, name, place);
  const detail = 'Automations that use it will need attention until it is set again.';
  if (action === undefined || !(await confirm(`Remove the secret ${name}?`, detail, 'Remove'))) return;
  await Promise.all([shell.context.secrets.delete(name), shell.api.setSecret(name, null)]);
  acknowledge(`Removed the secret ${name}`);
}

async function manageSecrets(shell: Shell): Promise<void> {
  const secrets = (await shell.api.listSecrets()).map((secret) => ({
    secret,
    label: `$(key) ${plainLabel(secret.name)}`,
    description: secret.source === 'environment' ? 'The environment' : PLACES[secret.source].label,
  }));
  const add = { label: '$(add) Add a Secret…', secret: undefined, alwaysShow: true };
  const chosen = await vscode.window.showQuickPick([add, ...secrets], { title: 'Manage Secrets' });
  if (!chosen) return;
  const name = chosen.secret?.name ?? (await askName())?.trim();
  if (name === undefined) return;
  const source = secrets.find(({ secret }) => secret.name === name)?.secret.source;
  if (source === 'environment') {
    const text =
      'That secret comes from an UNPROMPTED_SECRET_ variable, which wins over any other. Change it there.';
    void vscode.window.showInformationMessage(text);
  } else if (chosen.secret) await changeSecret(shell, name, source!);
  else await setSecret(shell, name, source);
}

export function registerSecretCommands(shell: Shell): void {
  registerCommands(shell, { manageSecrets: () => manageSecrets(shell) });
}
