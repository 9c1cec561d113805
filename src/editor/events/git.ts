import { join, sep } from 'node:path';
import * as vscode from 'vscode';
import type { EditorEvent } from '../../schema/rpc/window.ts';
import { folderOf, workspaceFolders } from '../folders.ts';
import { GitHistory } from './git-history.ts';

/** Git writes its log just before it moves HEAD, and a rebase moves it many times. */
const QUIET = 300;

/** The part that we use of the built-in git extension's API. */
interface GitExtension {
  enabled: boolean;
  onDidChangeEnablement: vscode.Event<boolean>;
  getAPI(version: 1): {
    git: { path: string };
    repositories: Repository[];
    onDidOpenRepository: vscode.Event<Repository>;
    onDidCloseRepository: vscode.Event<Repository>;
  };
}

interface Repository {
  rootUri: vscode.Uri;
  state: { HEAD?: { commit?: string }; onDidChange: vscode.Event<void> };
}

const report = (error: unknown): void => console.error("Unprompted can't follow git", error);

function watchRepository(
  { rootUri, state }: Repository,
  program: string,
  send: (event: EditorEvent) => void,
): vscode.Disposable {
  const history = new GitHistory(program, rootUri.fsPath);
  const listeners = [state.onDidChange(() => state.HEAD?.commit !== known && lookSoon())];
  let known: string | undefined;
  let timer: NodeJS.Timeout | undefined;
  let turn = start().catch(report);

  async function start(): Promise<void> {
    known = await history.head();
    // The git extension looks only while its window has the focus.
    const logs = vscode.Uri.file(join(await history.gitFolder(), 'logs'));
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(logs, 'HEAD'));
    listeners.push(watcher, watcher.onDidChange(lookSoon), watcher.onDidCreate(lookSoon));
  }

  async function look(): Promise<void> {
    const [from, to] = [known, await history.head()];
    if (!to || to === from) return;
    known = to;
    const folder =
      folderOf(rootUri) ?? workspaceFolders().find((path) => path.startsWith(rootUri.fsPath + sep));
    for (const event of await history.eventsBetween(from, to)) send({ ...event, folder });
  }

  function lookSoon(): void {
    clearTimeout(timer);
    timer = setTimeout(() => (turn = turn.then(look).catch(report)), QUIET);
  }

  return new vscode.Disposable(async () => {
    await turn;
    clearTimeout(timer);
    vscode.Disposable.from(...listeners).dispose();
  });
}

/** Reports commits and moves of HEAD in the window's repositories, whatever program made them. */
export function watchGit(send: (event: EditorEvent) => void): vscode.Disposable {
  const watched = new Map<string, vscode.Disposable>();
  const listeners: vscode.Disposable[] = [];

  function follow(extension: GitExtension): void {
    if (!extension.enabled) return;
    const api = extension.getAPI(1);
    const close = ({ rootUri }: Repository): void => {
      watched.get(rootUri.fsPath)?.dispose();
      watched.delete(rootUri.fsPath);
    };
    const open = (repository: Repository): void => {
      close(repository);
      watched.set(repository.rootUri.fsPath, watchRepository(repository, api.git.path, send));
    };
    api.repositories.forEach(open);
    listeners.push(api.onDidOpenRepository(open), api.onDidCloseRepository(close));
  }

  async function start(): Promise<void> {
    const installed = vscode.extensions.getExtension<GitExtension>('vscode.git');
    // In Restricted Mode it is absent until the workspace is trusted.
    if (!installed) return;
    arrival.dispose();
    const extension = await installed.activate();
    listeners.push(extension.onDidChangeEnablement(() => follow(extension)));
    follow(extension);
  }

  const arrival = vscode.extensions.onDidChange(() => (started = start().catch(report)));
  let started = start().catch(report);
  return new vscode.Disposable(async () => {
    arrival.dispose();
    await started;
    vscode.Disposable.from(...listeners, ...watched.values()).dispose();
  });
}
