import { join } from 'node:path';
import { registerCommands } from '../commands.ts';
import { createUnlessPresent, openFile } from '../files/opening.ts';
import type { Shell } from '../shell.ts';
import { onAutomation } from './automations.ts';
import { definitionFrom } from './library.ts';

const NEW_CONFIG = `# Settings for every automation. Remove the # before those that you need.

# default_model: ollama/qwen3
# providers:
#   local: { api: openai, url: "http://127.0.0.1:8080/v1" }
# webhooks: { port: 7433, public_url: "https://hooks.example.com" }
# queues: { heavy: 2 }
`;

async function openAutomation({ api }: Shell, key: string): Promise<void> {
  const { file, scope, text, state } = await api.show(key);
  // Checked as a draft, a missing secret or model has its line too.
  await openFile(file, state === 'needs_attention' ? await api.checkDraft({ scope, text }) : []);
}

export function registerOpenCommands(shell: Shell): void {
  const { api } = shell;
  const openChecked = async (file: string): Promise<void> => openFile(file, (await api.check(file)).problems);
  const openPicked = onAutomation(shell, { placeHolder: 'Open the file of which automation?' }, (key) =>
    openAutomation(shell, key),
  );
  registerCommands(shell, {
    openFile(argument) {
      const definition = definitionFrom(argument);
      return definition ? openChecked(definition.file) : openPicked(argument);
    },
    async openConfig() {
      const file = join((await api.status()).home, 'config.yaml');
      await createUnlessPresent(file, NEW_CONFIG);
      await openChecked(file);
    },
    openMemory: onAutomation(shell, { placeHolder: 'Open the memory of which automation?' }, async (key) =>
      openFile(await api.memoryFile(key)),
    ),
  });
}
