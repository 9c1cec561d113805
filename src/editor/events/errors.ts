import * as vscode from 'vscode';
import type { EditorEvent } from '../../schema/rpc/window.ts';
import { folderOf } from '../folders.ts';

/** Checkers clear a file's errors and then report them again; that is no news. */
const QUIET = 500;
const MOST_ERRORS_A_FILE = 100;

const errorsAmong = (diagnostics: vscode.Diagnostic[]): vscode.Diagnostic[] =>
  diagnostics.filter(({ severity }) => severity === vscode.DiagnosticSeverity.Error);

/** Without the position, so that an error is not new when the lines above it change. */
const identityOf = ({ source, message }: vscode.Diagnostic): string => `${source}: ${message}`;

function newAmong(errors: vscode.Diagnostic[], known: string[]): vscode.Diagnostic[] {
  const counts = new Map<string, number>();
  for (const identity of known) counts.set(identity, (counts.get(identity) ?? 0) + 1);
  return errors.filter((error) => {
    const left = counts.get(identityOf(error)) ?? 0;
    counts.set(identityOf(error), left - 1);
    return left <= 0;
  });
}

/** Reports errors that a file did not have before. Those in unsaved text wait until it is saved. */
export function watchErrors(send: (event: EditorEvent) => void): vscode.Disposable {
  const known = new Map(
    vscode.languages.getDiagnostics().map(([uri, all]) => [String(uri), errorsAmong(all).map(identityOf)]),
  );
  const timers = new Map<string, NodeJS.Timeout>();

  function look(uri: vscode.Uri): void {
    const key = String(uri);
    timers.delete(key);
    if (vscode.workspace.textDocuments.some((open) => open.isDirty && String(open.uri) === key)) return;
    const errors = errorsAmong(vscode.languages.getDiagnostics(uri));
    const appeared = newAmong(errors, known.get(key) ?? []);
    if (errors.length > 0) known.set(key, errors.map(identityOf));
    else known.delete(key);
    if (appeared.length === 0) return;
    send({
      event: 'errors_appeared',
      folder: folderOf(uri),
      path: uri.fsPath,
      errors: appeared
        .slice(0, MOST_ERRORS_A_FILE)
        .map(
          ({ range: { start }, message }) =>
            `${uri.fsPath}:${start.line + 1}:${start.character + 1}: ${message}`,
        ),
    });
  }

  function lookSoon(uri: vscode.Uri): void {
    if (uri.scheme !== 'file') return;
    clearTimeout(timers.get(String(uri)));
    timers.set(String(uri), setTimeout(look, QUIET, uri));
  }

  return vscode.Disposable.from(
    vscode.languages.onDidChangeDiagnostics(({ uris }) => uris.forEach(lookSoon)),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => lookSoon(uri)),
    { dispose: () => timers.forEach(clearTimeout) },
  );
}
