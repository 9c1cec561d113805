import * as vscode from 'vscode';
import type { EditorEvent } from '../../schema/rpc/window.ts';
import { folderOf, folderOfTask } from '../folders.ts';
import { labelOf } from '../tasks/find.ts';
import { onTaskEnded } from '../tasks/run.ts';
import { watchErrors } from './errors.ts';
import { watchGit } from './git.ts';

export function watchEditorEvents(send: (event: EditorEvent) => void): vscode.Disposable {
  const saved = ({ uri }: { uri: vscode.Uri }): void => {
    if (uri.scheme === 'file') send({ event: 'file_saved', folder: folderOf(uri), path: uri.fsPath });
  };
  return vscode.Disposable.from(
    vscode.workspace.onDidSaveTextDocument(saved),
    vscode.workspace.onDidSaveNotebookDocument(saved),
    onTaskEnded((task, exitCode) =>
      send({ event: 'task_ended', folder: folderOfTask(task), task: labelOf(task), exit_code: exitCode }),
    ),
    watchErrors(send),
    watchGit(send),
  );
}
