import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { codeOf } from '../../schema/errors.ts';
import type { Problem } from '../../schema/problem.ts';

/** Opens the file at its first problem, if it has one. */
export async function openFile(file: string, [problem]: Problem[] = []): Promise<void> {
  const start = problem && new vscode.Position(problem.line - 1, problem.column - 1);
  await vscode.window.showTextDocument(vscode.Uri.file(file), {
    selection: start && new vscode.Range(start, start),
  });
}

export async function createUnlessPresent(file: string, text: string): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, text, { flag: 'wx' }).catch((error: unknown) => {
    if (codeOf(error) !== 'EEXIST') throw error;
  });
}
