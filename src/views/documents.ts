import * as vscode from 'vscode';

const SCHEME = 'unprompted';

/** Read-only documents, each kept until the editor closes it. */
export class Documents implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private serial = 0;
  private readonly registration = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) => this.texts.get(query) ?? 'This text is no longer at hand.',
    }),
    // A change of language closes a document and opens it again; it keeps its text without asking.
    vscode.workspace.onDidCloseTextDocument(
      ({ uri }) => uri.scheme === SCHEME && this.texts.delete(uri.query),
    ),
  );

  /** The end of `path` names the tab and picks the language. */
  add(path: string, text: string): vscode.Uri {
    const query = `${Date.now()}-${this.serial++}`;
    this.texts.set(query, text);
    return vscode.Uri.file(path).with({ scheme: SCHEME, query });
  }

  async show(title: string, text: string): Promise<void> {
    await vscode.window.showTextDocument(this.add(`${title.replace(/[\\/]/g, ' ')}.txt`, text));
  }

  dispose(): void {
    this.registration.dispose();
  }
}
