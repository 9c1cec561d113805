import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { EngineApi } from '../schema/rpc/engine.ts';
import type { Presence } from '../schema/rpc/window.ts';
import { SECOND } from '../schema/units.ts';
import { workspaceFolders } from './folders.ts';

/** A locked keychain can wait for its password for hours, and the folders' automations must not. */
const KEYCHAIN_PATIENCE = 2 * SECOND;
const SETTINGS = ['http', 'unprompted.notices.muted'];

function proxySetting(): Presence['proxy'] {
  const http = vscode.workspace.getConfiguration('http');
  const url = http.get<string>('proxy')?.trim();
  if (!url || http.get('proxySupport') === 'off') return undefined;
  return { url, except: http.get<string[]>('noProxy') ?? [] };
}

/** What this window says of itself, and says again whenever that changes. */
export class WindowPresence implements vscode.Disposable {
  private secretNames: string[] | undefined;
  private firstRead: Promise<unknown> | undefined;
  private listeners: vscode.Disposable | undefined;

  constructor(
    private readonly secrets: vscode.SecretStorage,
    private readonly api: EngineApi,
  ) {}

  async current(): Promise<Presence> {
    this.listeners ??= this.listen();
    await (this.firstRead ??= Promise.race([this.readSecretNames(), sleep(KEYCHAIN_PATIENCE)]));
    return {
      kind: 'window',
      folders: workspaceFolders(),
      trusted: vscode.workspace.isTrusted,
      focused: vscode.window.state.focused,
      secrets: this.secretNames,
      proxy: proxySetting(),
      noticesMuted: vscode.workspace.getConfiguration('unprompted').get('notices.muted', false),
    };
  }

  dispose(): void {
    this.listeners?.dispose();
  }

  private listen(): vscode.Disposable {
    let { focused } = vscode.window.state;
    return vscode.Disposable.from(
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.announce()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.announce()),
      vscode.workspace.onDidChangeConfiguration(
        (change) => SETTINGS.some((name) => change.affectsConfiguration(name)) && this.announce(),
      ),
      // The engine lists the models again at each announcement.
      vscode.lm.onDidChangeChatModels(() => this.announce()),
      vscode.window.onDidChangeWindowState((state) => {
        if (state.focused !== focused) this.announce();
        ({ focused } = state);
      }),
      this.secrets.onDidChange(() => {
        this.api.secretsChanged().catch(() => undefined);
        void this.readSecretNames();
      }),
    );
  }

  private async readSecretNames(): Promise<void> {
    try {
      this.secretNames = await this.secrets.keys();
      this.announce();
    } catch (error) {
      console.error("Unprompted can't list the editor's secrets", error);
    }
  }

  /** If no engine answers, the next one asks for itself. */
  private announce(): void {
    this.current()
      .then((presence) => this.api.present(presence))
      .catch(() => undefined);
  }
}
