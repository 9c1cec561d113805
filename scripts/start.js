import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { CLI, prepareDemo, throwawayProfile } from './lib/demo.js';
import { hasDesktop, provideCodeServer } from './lib/editors.js';
import { copyExtension } from './lib/extension-files.js';
import { findProgram } from './lib/programs.js';
import { fail, installAndBuild } from './lib/steps.js';

const OPTIONS = {
  terminal: { type: 'boolean' },
  'code-server': { type: 'boolean' },
  'no-build': { type: 'boolean' },
};

/** In a remote editor's terminal or in WSL, `code` only talks to an editor elsewhere, and can't open a profile of ours. */
function desktopCode() {
  const code = hasDesktop() ? findProgram('code') : undefined;
  return code && !/remote-cli|^\/mnt\/[a-z]\//.test(code) ? code : undefined;
}

function inDesktop(code, { root, workspace }) {
  copyExtension(join(root, 'extensions'));
  console.log(
    'Opening VS Code. Choose Unprompted in its activity bar, and close the window to end the demo.',
  );
  return [code, ...throwawayProfile(root), '--new-window', '--wait', workspace];
}

function inCodeServer({ root, workspace, env }) {
  const command = provideCodeServer();
  const config = join(root, 'code-server.yaml');
  const password = randomBytes(12).toString('hex');
  writeFileSync(config, JSON.stringify({ 'bind-addr': '127.0.0.1:0', auth: 'password', password }), {
    mode: 0o600,
  });
  // These would override the config file.
  for (const name of ['PASSWORD', 'HASHED_PASSWORD', 'PORT', 'CODE_SERVER_HOST', 'VSCODE_IPC_HOOK_CLI'])
    delete env[name];
  copyExtension(join(root, 'extensions'));
  console.log(`Open the address below, with the password ${password}. Ctrl+C ends the demo.\n`);
  const quiet = ['--disable-telemetry', '--disable-update-check'];
  return [...command, '--config', config, ...throwawayProfile(root), ...quiet, workspace];
}

function inTerminal({ workspace }) {
  console.log('To see it in an editor in your browser: npm start -- --code-server\nCtrl+C ends the demo.\n');
  return [process.execPath, CLI, 'serve', '--workspace', workspace];
}

async function runDemo(options, root) {
  const demo = prepareDemo(root);
  console.log('A schedule writes a note every 5 seconds, and a folder watcher counts its words.');
  console.log(`Drop a text file of your own in ${join(demo.workspace, 'inbox')}`);
  const code = options.terminal ? undefined : desktopCode();
  let command;
  if (options['code-server']) command = inCodeServer(demo);
  else command = code ? inDesktop(code, demo) : inTerminal(demo);

  const { default: spawn } = await import('cross-spawn');
  const child = spawn(command[0], command.slice(1), { env: demo.env, stdio: 'inherit' });
  // Outlive the child, to remove its folder.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill('SIGTERM'));
  const [status] = await once(child, 'close');
  return child.killed ? 0 : (status ?? 1);
}

try {
  const { values } = parseArgs({ options: OPTIONS });
  if (!values['no-build']) await installAndBuild();
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'unprompted-')));
  process.exitCode = await runDemo(values, root).finally(() =>
    rmSync(root, { recursive: true, force: true, maxRetries: 10 }),
  );
} catch (error) {
  fail(error.message);
}
