import * as vscode from 'vscode';
import type { Notice } from '../schema/run.ts';
import { withoutMarks } from '../schema/webview/gist.ts';
import { acknowledge } from './actions/confirm.ts';
import { showError } from './commands.ts';
import type { Shell } from './shell.ts';
import { listed, oneLine, plainLabel, plainMessage } from './text.ts';

const NAMES_IN_A_GROUP = 3;
const RECENT_RUNS = 10;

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

/** A notification draws no Markdown, so a model's answer loses its marks. */
async function readable({ api }: Shell, notice: Notice): Promise<Notice> {
  const { key, runId, level, text } = notice;
  const plain = withoutMarks(text);
  if (level !== 'info' || plain === text) return notice;
  const runs = await api.history({ automation: key, limit: RECENT_RUNS }).catch(() => []);
  return runs.find(({ id }) => id === runId)?.model ? { ...notice, text: plain } : notice;
}

/** The engine gathers a burst into one call, to one window. */
export async function showNotices(shell: Shell, given: Notice[]): Promise<void> {
  if (areNoticesMuted()) return;
  const notices = await Promise.all(given.map((notice) => readable(shell, notice)));
  if (notices.length > 1) showGroup(shell, notices);
  else if (notices[0]) showOne(shell, notices[0]);
}
