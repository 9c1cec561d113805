import * as vscode from 'vscode';
import { rpcOver } from '../../schema/rpc/calls.ts';
import type { PanelCalls } from '../../schema/webview/panel.ts';

type Calls = Record<string, { asEvent(...args: unknown[]): Promise<void> }>;

/** One open webview, and the calls between it and its page. */
export class Panel<Input, Page> {
  private readonly readies = new vscode.EventEmitter<void>();
  private readonly owned: vscode.Disposable[] = [this.readies];
  private listening: Calls | undefined;
  /** Each time the page has loaded: when opened, shown again or restored. */
  readonly onReady = this.readies.event;
  /** One-way calls. They are dropped while the page is hidden, since it starts afresh when shown. */
  readonly page = new Proxy(
    {},
    {
      get:
        (_, name: string) =>
        (...args: unknown[]): void =>
          void this.listening?.[name]?.asEvent(...args),
    },
  ) as Page;

  constructor(
    readonly view: vscode.WebviewPanel,
    readonly input: Input,
  ) {
    view.onDidDispose(() => {
      this.listening = undefined;
      for (const disposable of this.owned) disposable.dispose();
    });
    view.onDidChangeViewState(() => {
      if (!view.visible) this.listening = undefined;
    });
  }

  /** Disposed of when the panel closes. */
  own(...disposables: vscode.Disposable[]): void {
    this.owned.push(...disposables);
  }

  /** Lets the page call these methods, and nothing that they inherit. */
  serve(methods: object): void {
    const { webview } = this.view;
    const builtIn: PanelCalls<Input> = {
      ready: async () => {
        this.listening = calls;
        this.readies.fire();
        return this.input;
      },
    };
    const calls = rpcOver<Calls>(
      {
        closed: new Promise((resolve) => this.view.onDidDispose(resolve)),
        send: (message) => void webview.postMessage(message).then(undefined, () => {}),
        receive: (receiver) => this.own(webview.onDidReceiveMessage(receiver)),
      },
      Object.assign(Object.create(null), methods, builtIn),
    );
  }
}
