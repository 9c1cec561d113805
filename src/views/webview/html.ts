import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

/** An empty page that may load its own bundle and nothing else. No text of the user's goes in. */
export function pageHtml(webview: vscode.Webview, folder: vscode.Uri, bundle: string): string {
  const nonce = randomUUID();
  // The toolkit reads this one from the page, so it must not admit scripts.
  const styleNonce = randomUUID();
  const address = (extension: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(folder, `${bundle}.${extension}`)).toString();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src 'nonce-${styleNonce}'`,
    `font-src ${webview.cspSource}`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  return `<!DOCTYPE html>
<html lang="en" data-locale="${encodeURIComponent(vscode.env.language)}">
  <head>
    <meta charset="UTF-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta property="csp-nonce" content="${styleNonce}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Unprompted</title>
    <link rel="stylesheet" nonce="${styleNonce}" href="${address('css')}">
  </head>
  <body>
    <div id="root"></div>
    <script type="module" nonce="${nonce}" src="${address('js')}"></script>
  </body>
</html>`;
}
