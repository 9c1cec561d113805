import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { writeFiles } from '../../support/folders.ts';
import { until } from '../../support/until.ts';

const QUIET_BROWSER = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--disable-gpu',
];

/** code-server on loopback. Each window is a Chromium tab, with an extension host of its own. */
export async function launchCodeServer({ command, browser: executablePath }, setUp) {
  const { root, extensions, settings, trusted, vsix, viewport } = setUp;
  const [program, ...entry] = command;
  const data = join(root, 'data');
  const args = [...entry, '--config', join(root, 'config.yaml')];
  args.push('--user-data-dir', data, '--extensions-dir', extensions);
  const env = { ...setUp.env, EXTENSIONS_GALLERY: '{}' };
  writeFiles(root, {
    'config.yaml': { 'bind-addr': '127.0.0.1:0', auth: 'none' },
    'data/User/settings.json': JSON.stringify(settings),
  });
  if (vsix) await promisify(execFile)(program, [...args, '--install-extension', vsix], { env });

  args.push('--disable-telemetry', '--disable-update-check', '--disable-proxy', '--ignore-last-opened');
  args.push('--reconnection-grace-time', '3', ...(trusted ? ['--disable-workspace-trust'] : []));
  const server = spawn(program, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(server, 'exit');
  let printed = '';
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (text) => (printed += text));
  const kill = () => {
    process.off('exit', kill);
    if (server.exitCode === null && server.signalCode === null) process.kill(-server.pid, 'SIGKILL');
  };
  process.on('exit', kill);

  const browser = await chromium.launch({ executablePath, args: QUIET_BROWSER });
  const context = await browser.newContext({
    viewport,
    reducedMotion: 'reduce',
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  const address = await until(() => {
    const found = /listening on (http:\S+)/.exec(printed);
    if (!found) throw new Error(`code-server printed:\n${printed}`);
    return found[1];
  }, 60_000);

  return {
    async open(folder) {
      const page = await context.newPage();
      page.on('dialog', (dialog) => dialog.accept());
      const kind = folder?.endsWith('.code-workspace') ? 'workspace' : 'folder';
      const query = new URLSearchParams(folder ? { [kind]: folder } : { ew: 'true' });
      await page.goto(`${address}?${query}`, { waitUntil: 'commit' });
      return { page, close: () => page.close({ runBeforeUnload: true }) };
    },
    async stop() {
      kill();
      await Promise.all([exited, browser.close()]);
    },
  };
}
