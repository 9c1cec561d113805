import * as vscode from 'vscode';
import type { EngineApi } from '../../schema/rpc/engine.ts';
import { listed, oneLine, plainMessage } from '../text.ts';

const MOST_NAMED = 12;
const WITH_SECRETS = 'Copy Secrets and Turn On';

/** Says what the service can't do alone, and offers to copy the secrets that it would lack. False if the user backs out. */
export async function reviewNeeds(api: EngineApi): Promise<boolean> {
  const { automations, secrets } = await api.windowNeeds();
  const paragraphs: string[] = [];
  if (automations.length > 0) {
    const lines = automations
      .slice(0, MOST_NAMED)
      .map(({ name, why }) => `• ${oneLine(name, 60)}: ${oneLine(why)}`);
    if (automations.length > MOST_NAMED) lines.push(`• and ${automations.length - MOST_NAMED} more`);
    paragraphs.push(`These still need an open window:\n${lines.join('\n')}`);
  }
  if (secrets.length > 0)
    paragraphs.push(
      `With no window open, these secrets are out of reach: ${listed(secrets, MOST_NAMED)}. They can be copied, unencrypted, to a file that only your account can read.`,
    );
  if (paragraphs.length === 0) return true;
  const choice = await vscode.window.showInformationMessage(
    'Keep automations running when the editor is closed?',
    { modal: true, detail: paragraphs.join('\n\n') },
    ...(secrets.length > 0 ? [WITH_SECRETS, 'Turn On Without Them'] : ['Turn On']),
  );
  const lacking = choice === WITH_SECRETS ? await api.copySecretsToFile(secrets) : [];
  if (lacking.length > 0)
    void vscode.window.showWarningMessage(
      plainMessage(
        `These secrets have no value to copy: ${listed(lacking, MOST_NAMED)}. Add them with Manage Secrets.`,
      ),
    );
  return choice !== undefined;
}
