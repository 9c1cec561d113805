import { join } from 'node:path';
import { resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import spawn from 'cross-spawn';
import { _electron } from 'playwright-core';
import { writeFiles } from '../../support/folders.ts';

const QUIET_EDITOR = [
  '--no-sandbox',
  '--disable-gpu-sandbox',
  '--disable-updates',
  '--disable-telemetry',
  '--skip-welcome',
  '--skip-release-notes',
  // Secrets stay out of the user's keychain.
  '--use-inmemory-secretstorage',
];

/**
 * Desktop VS Code. Each window is an instance with its own user data, because one instance never opens a
 * folder twice and quits with its last window.
 */
export async function launchDesktop({ executable }, setUp) {
  const { root, extensions, settings, trusted, vsix, viewport, env } = setUp;
  const running = new Set();
  let instances = 0;

  function newProfile() {
    const data = join(root, `data${instances++}`);
    writeFiles(data, { 'User/settings.json': JSON.stringify(settings) });
    return [`--user-data-dir=${data}`, `--extensions-dir=${extensions}`];
  }

  if (vsix) {
    const cli = resolveCliPathFromVSCodeExecutablePath(executable);
    const args = [...newProfile(), '--install-extension', vsix];
    const { status, stderr, error } = spawn.sync(cli, args, { env, encoding: 'utf8' });
    if (status !== 0) throw new Error(`The VSIX was not installed: ${error ?? stderr}`);
  }

  async function close(app) {
    if (running.delete(app)) await app.close();
  }

  return {
    async open(folder) {
      const args = [...QUIET_EDITOR, ...newProfile(), ...(trusted ? ['--disable-workspace-trust'] : [])];
      args.push('--new-window', ...(folder ? [folder] : []));
      const app = await _electron.launch({ executablePath: executable, args, env });
      running.add(app);
      const page = await app.firstWindow();
      const frame = await app.browserWindow(page);
      await frame.evaluate((window, { width, height }) => window.setContentSize(width, height), viewport);
      return { page, close: () => close(app) };
    },
    stop: () => Promise.all([...running].map(close)),
  };
}
