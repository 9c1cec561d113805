import type * as vscode from 'vscode';
import { registerChat } from './editor/chat/register.ts';
import { lendWindow } from './editor/lending.ts';
import { EngineThread } from './link/engine-thread.ts';
import { homeFolder } from './link/home.ts';
import { LastingConnection } from './link/lasting-connection.ts';
import type { ClientApi } from './schema/rpc/engine.ts';
import { registerBackground } from './views/background/register.ts';
import { registerForm } from './views/form/register.ts';
import { Live } from './views/live.ts';
import { showNotices } from './views/notices.ts';
import { Output } from './views/output.ts';
import { registerNativeViews } from './views/register.ts';
import { registerResults } from './views/results/register.ts';
import { plainLabel, plainMarkdown } from './views/text.ts';
import { stateOf } from './views/wording.ts';

let stop: (() => Promise<void>) | undefined;

/** Awaits nothing: waiting on the editor's models here can deadlock. */
export function activate(context: vscode.ExtensionContext): void {
  const home = homeFolder();
  const live = new Live();
  const client: Partial<ClientApi> = { ...live.listener };
  const output = new Output(live);
  const thread = new EngineThread(context.asAbsolutePath('dist/worker.js'), home, (fault) =>
    output.write(fault),
  );
  const connection = new LastingConnection({
    home,
    client,
    async onConnected(api) {
      await api.present(await lending.presence());
      await live.connect(() => api.subscribe());
    },
    onDisconnected() {
      live.disconnected();
      lending.disconnected();
    },
  });
  const lending = lendWindow(context, connection.api);
  const shell = { context, api: connection.api, live };
  Object.assign(client, lending.window);
  client.showNotices = (notices) => showNotices(shell, notices);
  context.subscriptions.push(
    live,
    output,
    live.onUpdate(() => lending.rowsChanged(live.rows.values())),
  );
  registerNativeViews(shell, output);
  registerForm(shell);
  registerResults(shell);
  registerBackground(shell, home);
  registerChat(context, connection.api, { plainLabel, plainMarkdown, stateOf });
  stop = () => {
    connection.close();
    return thread.stop();
  };
}

export function deactivate(): Promise<void> | undefined {
  return stop?.();
}
