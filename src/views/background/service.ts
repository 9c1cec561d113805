/**
 * Keeps the service in step with its setting. Every window hears of a change, so each takes a lock and then
 * looks at what is left to do. Only turning the setting off removes a service: with the setting merely being
 * off, one may have come from the command line or from another editor.
 */
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { tryLock } from '../../link/owner/lock.ts';
import { readServiceRecord } from '../../link/service-record.ts';
import { isNewer } from '../../link/version.ts';
import { build } from '../../schema/build.ts';
import type { EngineApi } from '../../schema/rpc/engine.ts';
import { SECOND } from '../../schema/units.ts';
import { acknowledge } from '../actions/confirm.ts';
import { showError } from '../commands.ts';
import { reviewNeeds } from './needs.ts';
import { runProgram, type Program } from './program.ts';

export const IN_BACKGROUND = 'unprompted.runInBackground';
/** So that the questions appear in the window that the user is in. */
const HEAD_START = SECOND;

const isWanted = (): boolean => vscode.workspace.getConfiguration().get(IN_BACKGROUND) === true;
const turnSettingOff = (): Thenable<void> =>
  vscode.workspace.getConfiguration().update(IN_BACKGROUND, undefined, vscode.ConfigurationTarget.Global);

export class BackgroundService {
  constructor(
    private readonly api: EngineApi,
    private readonly program: Program,
  ) {}

  settingChanged(): Promise<void> {
    return this.inOneWindow(async () => {
      if (isWanted() === this.isInstalled()) return;
      if (isWanted()) return this.turnOn();
      await this.run('uninstall', 'Removing the background service');
      acknowledge('Automations now run only while a window is open');
    });
  }

  /** After an update of the extension or the editor, the service's copy is old or its runtime is gone. */
  async refresh(): Promise<void> {
    if (!this.isStale()) return;
    await this.inOneWindow(async () => {
      if (this.isStale()) await this.run('install', 'Updating the background service');
    });
  }

  /** The setting was turned on with no window open, or the service was removed by other means. */
  async offerIfMissing(): Promise<boolean> {
    if (!isWanted() || this.isInstalled() || !vscode.window.state.focused) return false;
    const choice = await vscode.window.showWarningMessage(
      'Unprompted is set to run in the background, but its service is not installed.',
      'Install',
      'Turn Off',
    );
    if (choice === 'Turn Off') await turnSettingOff();
    return choice === 'Install';
  }

  private isInstalled(): boolean {
    return readServiceRecord(this.program.home) !== undefined;
  }

  private isStale(): boolean {
    const record = readServiceRecord(this.program.home);
    return record !== undefined && (isNewer(build.version, record.version) || !existsSync(record.runtime));
  }

  private async turnOn(): Promise<void> {
    try {
      if (await reviewNeeds(this.api)) {
        await this.run('install', 'Installing the background service');
        return acknowledge('Automations now keep running when the editor is closed');
      }
    } catch (error) {
      showError(error);
    }
    await turnSettingOff();
  }

  private run(verb: 'install' | 'uninstall', title: string): Thenable<void> {
    return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () =>
      runProgram(this.program, 'service', verb),
    );
  }

  private async inOneWindow(work: () => Promise<void>): Promise<void> {
    if (!vscode.window.state.focused) await sleep(HEAD_START);
    const folder = join(this.program.home, 'run', 'service');
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const release = await tryLock(folder);
    if (release) await work().finally(release);
  }
}
