import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import { askForConsent } from '../../editor/consent.ts';
import { codeOf, UserError } from '../../schema/errors.ts';
import {
  FORM_COMMANDS,
  type FormHost,
  type FormInput,
  type FormPage,
  type Offers,
} from '../../schema/webview/form.ts';
import { showError } from '../commands.ts';
import type { Shell } from '../shell.ts';
import { plainLabel } from '../text.ts';
import type { Panel } from '../webview/panel.ts';
import { chooseFolder, portablePath, scopesOnOffer } from './folders.ts';

async function offers({ api, live }: Shell): Promise<Offers> {
  const [rows, secrets, toolServers] = await Promise.all([
    api.library(),
    api.listSecrets(),
    api.listToolServers(),
  ]);
  const library = rows.map(async (row) => ({
    ...row,
    text: row.kind === 'workflow' ? await readFile(row.file, 'utf8').catch(() => undefined) : undefined,
  }));
  return {
    scopes: scopesOnOffer(),
    toolServers,
    automations: [...live.rows.values()].map(({ key, name }) => ({ key, name })),
    library: await Promise.all(library),
    secrets: secrets.map(({ name }) => name),
  };
}

const untitled = (content: string): Thenable<vscode.TextDocument> =>
  vscode.workspace.openTextDocument({ language: 'yaml', content });

export function formHost(shell: Shell, panel: Panel<FormInput, FormPage>): FormHost {
  const { api, live } = shell;
  const consent = (models: string[]): Promise<void> => askForConsent(models, shell.context.globalState);
  const refresh = (): void => panel.page.refresh();
  panel.own(
    live.onUpdate(({ automations, removed, libraryChanged }) => {
      const changed = [...removed, ...automations.map(({ key }) => key)];
      if (libraryChanged || changed.includes(panel.input.key ?? '')) refresh();
    }),
    live.onConnection((connected) => connected && refresh()),
    vscode.lm.onDidChangeChatModels(refresh),
    vscode.workspace.onDidChangeWorkspaceFolders(refresh),
  );
  return {
    checkDraft: (draft) => api.checkDraft(draft),
    listModels: () => api.listModels(),
    preview: (subject, event) => api.preview(subject, event),
    testRun: (subject, event) => api.testRun(subject, event),
    runNow: (key) => api.runNow(key),
    waitFor: (runId) => api.waitFor(runId),
    stopRun: async (runId) => void (await api.stop(runId)),
    askForConsent: consent,
    async save(request) {
      const row = await api.save(request);
      api.modelsUsedBy(row.key).then(consent).catch(showError);
      return row;
    },
    describe: (description, scope) => api.describe({ description, scope, locale: vscode.env.language }),
    offers: () => offers(shell),
    taskLabels: async () => (await vscode.tasks.fetchTasks()).map(({ name }) => name),
    saved: (key) =>
      api.show(key).catch((error: unknown) => (codeOf(error) === 'usage' ? null : Promise.reject(error))),
    async browseFolder(scope) {
      const folder = await chooseFolder(scope);
      return folder ? portablePath(folder.fsPath, scope) : null;
    },
    async compare(key, text) {
      const [{ file }, mine] = await Promise.all([api.show(key), untitled(text)]);
      await vscode.commands.executeCommand('vscode.diff', vscode.Uri.file(file), mine.uri, 'File ↔ Form');
    },
    openText: async (text) => void (await vscode.window.showTextDocument(await untitled(text))),
    async command(name, argument) {
      if (!FORM_COMMANDS.includes(name)) throw new UserError(`The form can't run ${name}`);
      await vscode.commands.executeCommand(`unprompted.${name}`, argument);
    },
    async showing({ key, title, unsaved }) {
      panel.input.key = key;
      panel.view.title = `${plainLabel(title, 40)}${unsaved ? ' ●' : ''}`;
    },
  };
}
