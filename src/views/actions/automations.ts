import * as vscode from 'vscode';
import type { AutomationRow } from '../../schema/rpc/automations.ts';
import { registerCommands } from '../commands.ts';
import { pickAutomation, type PickOptions } from '../pick.ts';
import type { Shell } from '../shell.ts';
import { counted, plainMessage } from '../text.ts';
import { acknowledge, confirm } from './confirm.ts';

const runIdFrom = (argument: unknown): string | undefined => (argument as { runId?: string } | null)?.runId;

/** A handler for a command that acts on the automation that it is given, or that the user picks. */
export function onAutomation(
  shell: Shell,
  options: PickOptions,
  act: (key: string) => unknown,
): (argument: unknown) => Promise<void> {
  return async (argument) => {
    const key = await pickAutomation(shell, argument, options);
    if (key !== undefined) await act(key);
  };
}

export async function switchAutomation({ api }: Shell, key: string, on: boolean): Promise<void> {
  await api.setPaused([key], !on);
  if (!on) return;
  const { enabled, name } = await api.show(key);
  if (enabled) return;
  void vscode.window
    .showInformationMessage(
      plainMessage(`${name} stays off, because its file says "enabled: false".`),
      'Open File',
    )
    .then((choice) => choice && vscode.commands.executeCommand('unprompted.openFile', key));
}

async function deleteAutomation({ api }: Shell, key: string): Promise<void> {
  const { name, file } = await api.show(key);
  const detail = `This removes ${file}, with the automation's history and memory. It can't be undone.`;
  if (await confirm(`Delete "${name}"?`, detail, 'Delete')) await api.delete(key);
}

async function pauseAll({ api }: Shell, paused: boolean): Promise<void> {
  const keys = (await api.list()).filter(({ enabled }) => enabled === paused).map(({ key }) => key);
  await api.setPaused(keys, paused);
  acknowledge(paused ? 'All automations are paused' : 'No automation is paused');
}

const isBusy = ({ running, waiting }: AutomationRow): boolean => running + waiting > 0;

export function registerAutomationCommands(shell: Shell): void {
  const { api } = shell;
  const stop = async (target?: string): Promise<void> =>
    acknowledge(`Stopped ${counted(await api.stop(target), 'run')}`);
  const stopAutomation = onAutomation(
    shell,
    { placeHolder: 'Stop which automation?', only: isBusy, none: 'No automation is running or waiting.' },
    stop,
  );
  registerCommands(shell, {
    runNow: onAutomation(shell, { placeHolder: 'Run which automation?' }, (key) => api.runNow(key)),
    stop: (argument) => (runIdFrom(argument) ? stop(runIdFrom(argument)) : stopAutomation(argument)),
    stopAll: () => stop(),
    pause: onAutomation(
      shell,
      {
        placeHolder: 'Pause which automation?',
        only: ({ enabled }) => enabled,
        none: 'No automation is on.',
      },
      (key) => switchAutomation(shell, key, false),
    ),
    resume: onAutomation(
      shell,
      {
        placeHolder: 'Resume which automation?',
        only: ({ enabled }) => !enabled,
        none: 'No automation is paused.',
      },
      (key) => switchAutomation(shell, key, true),
    ),
    pauseAll: () => pauseAll(shell, true),
    resumeAll: () => pauseAll(shell, false),
    delete: onAutomation(shell, { placeHolder: 'Delete which automation?' }, (key) =>
      deleteAutomation(shell, key),
    ),
    retry: (run) => api.retry(runIdFrom(run)!),
    markRead: (run) => api.markRead([runIdFrom(run)!]),
    markAllRead: () => api.markRead('all'),
    // A view's title bar passes the focused row to its commands, which would narrow the history to that row.
    showAllHistory: () => vscode.commands.executeCommand('unprompted.showHistory'),
  });
}
