import * as vscode from 'vscode';
import type { WindowApi } from '../schema/rpc/window.ts';
import type { Notice } from '../schema/run.ts';
import { SECOND } from '../schema/units.ts';
import { acknowledge } from './actions/confirm.ts';
import { showError } from './commands.ts';
import { paced } from './pace.ts';
import type { Shell } from './shell.ts';
import { listed, oneLine, plainLabel, plainMessage } from './text.ts';

const BURST = 2 * SECOND;
const NAMES_IN_A_GROUP = 3;

type Actions = Record<string, () => unknown>;

export function areNoticesMuted(): boolean {
  return vscode.workspace.getConfiguration('unprompted').get('notices.muted', false);
}

function notify(level: Notice['level'], text: string, actions: Actions): void {
  const {
    showInformationMessage: info,
    showWarningMessage: warning,
    showErrorMessage: error,
  } = vscode.window;
  const shown = { info, warning, error }[level](plainMessage(text), ...Object.keys(actions));
  Promise.resolve(shown)
    .then((choice) => choice && actions[choice]!())
    .catch(showError);
}

function showOne({ api }: Shell, { key, runId, level, title, text, tool }: Notice): void {
  const actions: Actions = {
    Open: () =>
      runId === undefined
        ? vscode.commands.executeCommand('unprompted.automations.focus')
        : vscode.commands.executeCommand('unprompted.openRun', runId),
  };
  if (level === 'error' && runId !== undefined) actions.Retry = () => api.retry(runId);
  if (tool !== undefined) {
    actions[`Allow ${plainLabel(tool, 60)}`] = async () => {
      await api.allowTool(key, tool);
      acknowledge(`Later runs may use ${tool}`);
    };
  }
  notify(level, [oneLine(title, 100), text].filter(Boolean).join(': '), actions);
}

function showGroup(shell: Shell, notices: Notice[]): void {
  const titles = [...new Set(notices.map(({ title }) => oneLine(title, 60)))];
  const worst = (['error', 'warning'] as const).find((level) =>
    notices.some((notice) => notice.level === level),
  );
  notify(worst ?? 'info', `${notices.length} notices: ${listed(titles, NAMES_IN_A_GROUP)}`, {
    async 'Show All'() {
      const chosen = await vscode.window.showQuickPick(
        notices.map((notice) => ({
          notice,
          label: `$(${notice.level}) ${plainLabel(notice.title)}`,
          detail: plainLabel(notice.text),
        })),
        { placeHolder: 'Choose a notice to act on', matchOnDetail: true },
      );
      if (chosen) showOne(shell, chosen.notice);
    },
  });
}

/** Shows a notice at once, and those on its heels together. Each call resolves once its notices are shown. */
export function noticeBoard(shell: Shell): WindowApi['showNotices'] {
  const held: { notices: Notice[]; shown(): void }[] = [];
  const pace = paced(() => {
    const calls = held.splice(0);
    const notices = calls.flatMap((call) => call.notices);
    if (notices.length > 1) showGroup(shell, notices);
    else if (notices[0]) showOne(shell, notices[0]);
    for (const call of calls) call.shown();
  }, BURST);
  shell.context.subscriptions.push(pace);
  return async (notices) => {
    if (areNoticesMuted()) return;
    pace.request();
    await new Promise<void>((shown) => held.push({ notices, shown }));
  };
}
