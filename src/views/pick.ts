import * as vscode from 'vscode';
import type { AutomationRow } from '../schema/rpc/automations.ts';
import { plainLabel } from './text.ts';
import type { Shell } from './shell.ts';

/** The key in a command's argument, which is a key or a tree's node. */
export function keyFrom(argument: unknown): string | undefined {
  const key = typeof argument === 'string' ? argument : (argument as { key?: unknown } | null)?.key;
  return typeof key === 'string' ? key : undefined;
}

export interface PickOptions {
  /** The question, such as "Run which automation?". */
  placeHolder: string;
  only?: (row: AutomationRow) => boolean;
  /** Said instead of asking when there is nothing to choose from. */
  none?: string;
}

/** The key in a command's argument, or else the one that the user picks. Undefined if they pick none. */
export async function pickAutomation(
  { api }: Pick<Shell, 'api'>,
  argument: unknown,
  { placeHolder, only = () => true, none = 'There is no automation to choose from.' }: PickOptions,
): Promise<string | undefined> {
  const given = keyFrom(argument);
  if (given !== undefined) return given;
  const items = (await api.list()).filter(only).map(({ key, name, group, sentence }) => ({
    key,
    label: plainLabel(name),
    description: group ?? undefined,
    detail: plainLabel(sentence),
  }));
  if (items.length === 0) {
    void vscode.window.showInformationMessage(none);
    return undefined;
  }
  return (await vscode.window.showQuickPick(items, { placeHolder, matchOnDetail: true }))?.key;
}
