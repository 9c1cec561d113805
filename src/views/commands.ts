import * as vscode from 'vscode';
import { messageOf } from '../schema/errors.ts';
import type { Shell } from './shell.ts';
import { plainMessage } from './text.ts';

export function showError(error: unknown): void {
  void vscode.window.showErrorMessage(plainMessage(messageOf(error)));
}

/** Registers each handler as `unprompted.NAME`. What one throws is shown as text, since it may quote a file. */
export function registerCommands(
  { context }: Pick<Shell, 'context'>,
  handlers: Record<string, (argument: unknown) => unknown>,
): void {
  for (const [name, handler] of Object.entries(handlers)) {
    const guarded = async (argument: unknown): Promise<void> => {
      try {
        await handler(argument);
      } catch (error) {
        showError(error);
      }
    };
    context.subscriptions.push(vscode.commands.registerCommand(`unprompted.${name}`, guarded));
  }
}
