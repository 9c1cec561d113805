import * as vscode from 'vscode';
import type { Problem } from '../../schema/problem.ts';
import { paced } from '../pace.ts';
import type { Shell } from '../shell.ts';
import { definitionIn } from './places.ts';

function diagnosticOf(document: vscode.TextDocument, problem: Problem): vscode.Diagnostic {
  const { line, column, endLine = line, endColumn = Number.MAX_SAFE_INTEGER, message } = problem;
  const range = document.validateRange(new vscode.Range(line - 1, column - 1, endLine - 1, endColumn - 1));
  return Object.assign(new vscode.Diagnostic(range, message), { source: 'Unprompted' });
}

/** Has the engine check open definitions and `config.yaml` as they are typed. */
export function registerDiagnostics({ context, api, live }: Shell): void {
  const collection = vscode.languages.createDiagnosticCollection('unprompted');
  const due = new Set<vscode.TextDocument>();

  async function check(document: vscode.TextDocument): Promise<void> {
    const { uri, version } = document;
    // With no engine there is no answer, and the next engine's first update asks again.
    const checked = await api.check(uri.fsPath, document.getText()).catch(() => undefined);
    if (!checked || document.isClosed || document.version !== version) return;
    collection.set(
      uri,
      checked.problems.map((problem) => diagnosticOf(document, problem)),
    );
  }

  const pace = paced(() => {
    for (const document of due) void check(document);
    due.clear();
  });
  const request = (document: vscode.TextDocument): void => {
    if (!definitionIn(document)) return;
    due.add(document);
    pace.request();
  };
  context.subscriptions.push(
    collection,
    pace,
    vscode.workspace.onDidOpenTextDocument(request),
    vscode.workspace.onDidChangeTextDocument(({ document }) => request(document)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => collection.has(uri) && collection.delete(uri)),
    // A workflow or agent that a file names may have come or gone.
    live.onUpdate(({ libraryChanged }) => libraryChanged && vscode.workspace.textDocuments.forEach(request)),
  );
}
