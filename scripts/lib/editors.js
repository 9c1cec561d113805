import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { findProgram, ROOT } from './programs.js';

const VSCODE_VERSION = '1.114.0';
const CODE_SERVER_VERSION = '4.114.0';
export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'unprompted');

export function hasDesktop() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** `spec` is a package and its version, as in `code-server=4.114.0`. */
export function installFromCondaForge(spec, prefix) {
  const installer = findProgram('micromamba', 'mamba', 'conda');
  if (!installer) throw new Error(`${spec} is not installed, and micromamba is not on PATH to install it.`);
  console.error(`Installing ${spec} in ${prefix}`);
  const source = ['--override-channels', '-c', 'conda-forge', spec];
  execFileSync(installer, ['create', '-q', '-y', '-p', prefix, ...source], { stdio: ['ignore', 2, 2] });
}

/** The command that starts code-server. It is installed from conda-forge unless one is on PATH. */
export function provideCodeServer() {
  const prefix = join(CACHE, `code-server-${CODE_SERVER_VERSION}`);
  // The package's own wrapper splits arguments at spaces.
  const cached = [join(prefix, 'bin/node'), join(prefix, 'share/code-server/out/node/entry.js')];
  if (cached.every(existsSync)) return cached;
  const installed = findProgram('code-server');
  if (installed) return [installed];
  installFromCondaForge(`code-server=${CODE_SERVER_VERSION}`, prefix);
  return cached;
}

const PROVIDERS = {
  async desktop() {
    const { downloadAndUnzipVSCode } = await import('@vscode/test-electron');
    const cachePath = join(ROOT, '.vscode-test');
    return { executable: await downloadAndUnzipVSCode({ version: VSCODE_VERSION, cachePath }) };
  },
  async 'code-server'() {
    const browser = process.env.CHROME_BIN || findProgram('chromium', 'chromium-browser', 'google-chrome');
    if (!browser) throw new Error('Chromium is not on PATH, and CHROME_BIN is not set.');
    return { browser, command: provideCodeServer() };
  },
};

/** Finds or installs the editor to test in. Throws, with each reason, if none can be had. */
export async function provideEditor() {
  const chosen = process.env.UNPROMPTED_TEST_EDITOR;
  if (chosen && !Object.hasOwn(PROVIDERS, chosen)) {
    throw new Error(`UNPROMPTED_TEST_EDITOR is "${chosen}". Set it to desktop or code-server.`);
  }
  const reasons = [];
  for (const kind of chosen ? [chosen] : [...(hasDesktop() ? ['desktop'] : []), 'code-server']) {
    try {
      return { kind, ...(await PROVIDERS[kind]()) };
    } catch (error) {
      reasons.push(`  ${kind}: ${error.message}`);
    }
  }
  throw new Error(`No editor can be had.\n${reasons.join('\n')}`);
}
