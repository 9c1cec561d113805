import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { ROOT } from './programs.js';

export const CLI = join(ROOT, 'dist/cli.js');

/** Copies the demo workspace into `root`, beside a new home that has approved its automations. */
export function prepareDemo(root) {
  const [home, workspace] = [join(root, 'home'), join(root, 'demo')];
  mkdirSync(home, { recursive: true, mode: 0o700 });
  cpSync(join(ROOT, 'demo'), workspace, { recursive: true });
  mkdirSync(join(workspace, 'inbox'), { recursive: true });
  const env = { ...process.env, UNPROMPTED_HOME: home };
  for (const file of readdirSync(join(workspace, '.vscode/automations'))) {
    const args = [CLI, 'approve', parse(file).name, '--workspace', workspace, '--yes'];
    execFileSync(process.execPath, args, { env, stdio: ['ignore', 'ignore', 'inherit'] });
  }
  return { root, workspace, env };
}

/** The arguments for an editor profile in `root` that leaves the user's own alone. */
export function throwawayProfile(root) {
  const data = join(root, 'data');
  const settings = {
    'workbench.startupEditor': 'readme',
    'workbench.secondarySideBar.defaultVisibility': 'hidden',
    'telemetry.telemetryLevel': 'off',
  };
  mkdirSync(join(data, 'User'), { recursive: true });
  writeFileSync(join(data, 'User/settings.json'), JSON.stringify(settings));
  return ['--user-data-dir', data, '--extensions-dir', join(root, 'extensions'), '--disable-workspace-trust'];
}
