import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './programs.js';

// Imports no package: it runs before any is installed.

/** Runs a program in the checkout, on our terminal. Says whether it succeeded. */
export async function succeeds(program, args, options = {}) {
  const [status] = await once(spawn(program, args, { cwd: ROOT, stdio: 'inherit', ...options }), 'close');
  return status === 0;
}

export const node = (args, options) => succeeds(process.execPath, args, options);

/** Through the shell, since npm is a batch file on Windows. */
export const npm = (line, options) => succeeds(`npm ${line}`, [], { shell: true, ...options });

export function fail(message) {
  console.error(message);
  process.exit(1);
}

const readJson = (...path) => JSON.parse(readFileSync(join(ROOT, ...path), 'utf8'));

function isInstalled() {
  const { packages } = readJson('package-lock.json');
  try {
    // npm writes this record last, so an install that was cut off has none.
    const installed = readJson('node_modules', '.package-lock.json').packages;
    return Object.keys(packages[''].devDependencies)
      .map((name) => `node_modules/${name}`)
      .every((path) => installed[path]?.version === packages[path].version);
  } catch {
    return false;
  }
}

/** Installs the locked packages unless they are there, and builds. Ends the process if either fails. */
export async function installAndBuild(buildArgs = []) {
  if (!isInstalled()) {
    // An npm command that runs us passes its own settings down, and may print JSON on standard output.
    const here = '--prefix . --no-global --location=project --no-dry-run --no-json';
    const line = `ci ${here} --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error`;
    console.error('Installing packages');
    if (!(await npm(line, { stdio: ['ignore', 2, 2] }))) {
      fail('The packages could not be installed.');
    }
  }
  if (!(await node(['scripts/build.js', ...buildArgs]))) fail('The build failed.');
}
