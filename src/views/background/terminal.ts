import { rm } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import * as vscode from 'vscode';
import type { Program } from './program.ts';
import { writeShims } from './shims.ts';

export const IN_TERMINAL = 'unprompted.commandInTerminal';

/** The folder on PATH outlasts updates, and each start points its shims at the present version. */
export async function keepTerminalPath(context: vscode.ExtensionContext, program: Program): Promise<void> {
  const folder = join(context.globalStorageUri.fsPath, 'bin');
  const variables = context.environmentVariableCollection;
  if (vscode.workspace.getConfiguration().get(IN_TERMINAL)) {
    await writeShims(folder, program);
    variables.description = 'Adds the `unprompted` command';
    variables.prepend('PATH', folder + delimiter);
  } else if (variables.get('PATH')) {
    variables.clear();
    await rm(folder, { recursive: true, force: true });
  }
}
