import * as vscode from 'vscode';
import type { PanelState } from '../../schema/webview/panel.ts';
import { pageHtml } from './html.ts';
import { Panel } from './panel.ts';

export interface PanelKind<Input, Host, Page> {
  /** The webview type, such as `unprompted.form`. */
  type: string;
  /** The bundle that draws the page. */
  bundle: string;
  /** A codicon's name. */
  icon: string;
  /** Opening an input whose identity is already open reveals that panel. Undefined opens another. */
  identity(input: Input): string | undefined;
  /** Called once for a panel, new or restored. Returns all that its page may call. */
  attach(panel: Panel<Input, Page>): Host;
}

/** The open panels of one kind. They come back after the window is reloaded. */
export class Panels<Input, Host extends object, Page = object> {
  readonly all = new Set<Panel<Input, Page>>();
  private readonly folder: vscode.Uri;

  constructor(
    context: vscode.ExtensionContext,
    private readonly kind: PanelKind<Input, Host, Page>,
  ) {
    this.folder = vscode.Uri.joinPath(context.extensionUri, 'dist', 'webview');
    context.subscriptions.push(
      vscode.window.registerWebviewPanelSerializer(kind.type, {
        deserializeWebviewPanel: async (view, state: PanelState<Input> | undefined) => {
          if (state) this.adopt(view, state.input);
          else view.dispose();
        },
      }),
    );
  }

  /** `input` must survive JSON. */
  open(input: Input, title: string, column = vscode.ViewColumn.Active): Panel<Input, Page> {
    const identity = this.kind.identity(input);
    for (const panel of this.all) {
      if (identity === undefined || this.kind.identity(panel.input) !== identity) continue;
      panel.view.reveal();
      return panel;
    }
    const options = { enableFindWidget: true };
    return this.adopt(vscode.window.createWebviewPanel(this.kind.type, title, column, options), input);
  }

  private adopt(view: vscode.WebviewPanel, input: Input): Panel<Input, Page> {
    const panel = new Panel<Input, Page>(view, input);
    this.all.add(panel);
    view.onDidDispose(() => this.all.delete(panel));
    view.iconPath = new vscode.ThemeIcon(this.kind.icon);
    view.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [this.folder] };
    panel.serve(this.kind.attach(panel));
    view.webview.html = pageHtml(view.webview, this.folder, this.kind.bundle);
    return panel;
  }
}
