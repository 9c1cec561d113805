import { basename } from 'node:path';
import * as vscode from 'vscode';
import { UserError } from '../../schema/errors.ts';
import { IDEAS } from '../../schema/ideas.ts';
import { HOME_SCOPE } from '../../schema/identity.ts';
import type { FormHost, FormInput, FormPage } from '../../schema/webview/form.ts';
import { registerCommands } from '../commands.ts';
import { keyFrom, pickAutomation } from '../pick.ts';
import type { Shell } from '../shell.ts';
import { plainLabel } from '../text.ts';
import { Panels } from '../webview/panels.ts';
import { registerGuide } from './guide.ts';
import { formHost } from './host.ts';
import { chooseFolder, portablePath, scopesOnOffer } from './folders.ts';

/** The argument of `unprompted.create`. `idea` is an idea's id. */
type Beginning = Partial<Pick<FormInput, 'text' | 'library' | 'description' | 'scope'>> & { idea?: string };

function fromIdea(id: string): FormInput {
  const idea = IDEAS.find((candidate) => candidate.id === id);
  if (!idea) throw new UserError(`There is no idea "${id}"`);
  const { text, library, adjust } = idea;
  if (idea.scope === 'home') return { scope: HOME_SCOPE, text, library, advice: adjust };
  const workspace = scopesOnOffer()[1];
  if (!workspace) throw new UserError(`"${idea.title}" works on a project. Open a trusted folder first.`);
  return { scope: workspace.scope, text, library, advice: adjust };
}

/** JSON strings are YAML too, which keeps the YAML library out of the extension host. */
function watching(folder: string): string {
  return `name: ${JSON.stringify(`Watch ${basename(folder)}`)}
when:
  folder:
    path: ${JSON.stringify(portablePath(folder, HOME_SCOPE))}
`;
}

export function registerForm(shell: Shell): void {
  const panels = new Panels<FormInput, FormHost, FormPage>(shell.context, {
    type: 'unprompted.form',
    bundle: 'form',
    icon: 'zap',
    identity: ({ key }) => key,
    attach: (panel) => formHost(shell, panel),
  });
  const begin = (input: FormInput): unknown => panels.open(input, 'New Automation');
  registerGuide(shell);
  registerCommands(shell, {
    create(argument) {
      // A view's title button passes the row that happens to be selected.
      const given = (keyFrom(argument) === undefined && argument) || {};
      const { idea, text, library, description, scope = HOME_SCOPE } = given as Beginning;
      begin(idea ? fromIdea(idea) : { scope, text, library, description });
    },
    async edit(argument) {
      const ref = await pickAutomation(shell, argument, { placeHolder: 'Edit which automation?' });
      if (ref === undefined) return;
      const { key, scope, name, text } = await shell.api.show(ref);
      panels.open({ key, scope, text }, plainLabel(name, 40));
    },
    async duplicate(argument) {
      const ref = await pickAutomation(shell, argument, { placeHolder: 'Duplicate which automation?' });
      if (ref === undefined) return;
      const { scope, text, name } = await shell.api.show(ref);
      begin({ scope, text, name: `${name} copy` });
    },
    async watchFolder(argument) {
      const folder = argument instanceof vscode.Uri ? argument : await chooseFolder(HOME_SCOPE);
      if (folder) begin({ scope: HOME_SCOPE, text: watching(folder.fsPath) });
    },
  });
}
