import * as vscode from 'vscode';
import { plainMessage } from '../text.ts';

/** Asks before something that can't be undone. */
export async function confirm(question: string, detail: string, verb: string): Promise<boolean> {
  return (
    (await vscode.window.showWarningMessage(plainMessage(question), { modal: true, detail }, verb)) === verb
  );
}

/** A passing word in the status bar, for what needs no notification. */
export function acknowledge(text: string): void {
  vscode.window.setStatusBarMessage(`$(check) ${plainMessage(text)}`, 4000);
}
