import { execSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE, installFromCondaForge } from './editors.js';

const NODE_RED = 'node-red@5.0.7';

/** Node-RED 5 needs Node 22, so both sides of the benchmark run on that. */
export function provideNode22() {
  if (Number.parseInt(process.versions.node, 10) >= 22) return process.execPath;
  const prefix = join(CACHE, 'node-22');
  const node = join(prefix, process.platform === 'win32' ? 'node.exe' : 'bin/node');
  if (!existsSync(node)) installFromCondaForge('nodejs=22', prefix);
  return node;
}

/** The path of its entry script. It is installed outside the project. */
export function provideNodeRed() {
  const prefix = join(CACHE, 'node-red-5');
  const entry = join(prefix, 'node_modules/node-red/red.js');
  if (!existsSync(entry)) {
    mkdirSync(prefix, { recursive: true });
    execSync(`npm install --prefix . --ignore-scripts --no-audit --no-fund ${NODE_RED}`, {
      cwd: prefix,
      stdio: ['ignore', 2, 2],
    });
  }
  return entry;
}
