import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { UserError } from '../../schema/errors.ts';
import type { WorkflowInput } from '../../schema/files/workflow.ts';
import { idFromName } from '../../schema/identity.ts';
import type { JsonObject } from '../../schema/json.ts';
import type { LibraryRow } from '../../schema/rpc/automations.ts';
import { registerCommands } from '../commands.ts';
import { createUnlessPresent, openFile } from '../files/opening.ts';
import { folderFor } from '../files/places.ts';
import { keyFrom } from '../pick.ts';
import { pickScope } from '../scopes.ts';
import type { Shell } from '../shell.ts';
import { plainLabel, plainMessage } from '../text.ts';
import { readInput } from './workflow-input.ts';

const STARTERS = {
  workflow: (name: string): string => `name: ${JSON.stringify(name)}
inputs:
  topic: { type: string, required: true, description: What to write about }
steps:
  - id: draft
    ask:
      prompt: "Write three sentences about {{inputs.topic}}."
output: "{{steps.draft.result}}"
`,
  agent: (name: string): string => `---
name: ${JSON.stringify(name)}
tools: [read_file, list_files, search_files]
---

You work unattended, so never ask a question. Report what you found in a few short sentences.
`,
};

/** The workflow or agent of a row in the Workflows and Agents view. */
export function definitionFrom(argument: unknown): LibraryRow | undefined {
  return (argument as { definition?: LibraryRow } | null)?.definition;
}

async function createDefinition(kind: LibraryRow['kind']): Promise<void> {
  const scope = await pickScope(`Where should the ${kind} be kept?`);
  if (scope === undefined) return;
  const fileFor = (name: string): string =>
    join(folderFor(scope, kind), `${idFromName(name)}.${kind === 'agent' ? 'md' : 'yaml'}`);
  const name = await vscode.window.showInputBox({
    prompt: `Name the ${kind}`,
    validateInput(text) {
      if (!/[\p{L}\p{N}]/u.test(text)) return 'A name needs a letter or a digit';
      return existsSync(fileFor(text)) ? `The ${kind} ${idFromName(text)} exists already` : undefined;
    },
  });
  if (name === undefined) return;
  await createUnlessPresent(fileFor(name), STARTERS[kind](name.trim()));
  await openFile(fileFor(name));
}

async function pickWorkflow({ api }: Shell, argument: unknown): Promise<LibraryRow | undefined> {
  const workflows = (await api.library()).filter(({ kind }) => kind === 'workflow');
  const key = definitionFrom(argument)?.key ?? keyFrom(argument);
  const given = workflows.find((workflow) => workflow.key === key);
  if (given) return given;
  if (key !== undefined) throw new UserError(`There is no workflow ${key}`);
  if (workflows.length === 0) throw new UserError('There is no workflow yet. Make one with New Workflow');
  const items = workflows.map((workflow) => ({
    workflow,
    label: plainLabel(workflow.name),
    detail: plainLabel(workflow.description ?? ''),
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Run which workflow?' }))?.workflow;
}

/** Empty to leave the input out; undefined if the user gives up. */
function askInput(title: string, name: string, input: WorkflowInput): Thenable<string | undefined> {
  const { type, description, default: usual } = input;
  const required = input.required && usual === undefined;
  return vscode.window.showInputBox({
    title: plainLabel(title),
    prompt: plainMessage(
      `${name} (${type}${required ? '' : ', optional'})${description ? `: ${description}` : ''}`,
    ),
    placeHolder: typeof usual === 'string' ? usual : JSON.stringify(usual),
    ignoreFocusOut: true,
    validateInput(text) {
      if (text !== '') return readInput(type, text).problem;
      return required ? 'This input is required' : undefined;
    },
  });
}

async function runWorkflow(shell: Shell, argument: unknown): Promise<void> {
  const workflow = await pickWorkflow(shell, argument);
  if (!workflow) return;
  if (workflow.problem !== null) throw new UserError(`${workflow.name} can't run: ${workflow.problem}`);
  const wanted = Object.entries(workflow.inputs ?? {});
  const inputs: JsonObject = {};
  for (const [index, [name, input]] of wanted.entries()) {
    const text = await askInput(`Run ${workflow.name} (${index + 1}/${wanted.length})`, name, input);
    if (text === undefined) return;
    if (text !== '') inputs[name] = readInput(input.type, text).value;
  }
  const run = await shell.api.runWorkflow(workflow.key, inputs);
  await vscode.commands.executeCommand('unprompted.openRun', run.id);
}

export function registerLibraryCommands(shell: Shell): void {
  registerCommands(shell, {
    newWorkflow: () => createDefinition('workflow'),
    newAgent: () => createDefinition('agent'),
    runWorkflow: (argument) => runWorkflow(shell, argument),
    showLibraryHistory(argument) {
      const { kind, key } = definitionFrom(argument)!;
      return vscode.commands.executeCommand('unprompted.showHistory', { [kind]: key });
    },
  });
}
