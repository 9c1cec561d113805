import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Program } from './program.ts';

const forShell = (path: string): string => `'${path.replaceAll("'", String.raw`'\''`)}'`;
const forBatch = (path: string): string => path.replaceAll('%', '%%');

/** By file name. Windows gets both, since Git Bash reads the first. */
export function shimsOf({ runtime, script }: Program, platform: NodeJS.Platform): Record<string, string> {
  const unprompted = `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${forShell(runtime)} ${forShell(script)} "$@"\n`;
  if (platform !== 'win32') return { unprompted };
  const batch = [
    '@echo off',
    'setlocal DisableDelayedExpansion',
    // The paths are UTF-8, and the console gets its own code page back once they are read.
    `for /f "tokens=2 delims=:." %%p in ('chcp') do set "page=%%p"`,
    'chcp 65001 >nul <nul',
    `set "runtime=${forBatch(runtime)}"`,
    `set "script=${forBatch(script)}"`,
    'chcp %page% >nul <nul',
    'set ELECTRON_RUN_AS_NODE=1',
    '"%runtime%" "%script%" %*',
    'exit /b %errorlevel%',
    '',
  ];
  return { unprompted, 'unprompted.cmd': batch.join('\r\n') };
}

/** Several windows may do this at once, while a shell is reading one. */
export async function writeShims(folder: string, program: Program): Promise<void> {
  await mkdir(folder, { recursive: true });
  for (const [name, text] of Object.entries(shimsOf(program, process.platform))) {
    const file = join(folder, name);
    if ((await readFile(file, 'utf8').catch(() => undefined)) === text) continue;
    const draft = `${file}.${randomUUID()}`;
    await writeFile(draft, text, { mode: 0o755 });
    await rename(draft, file);
  }
}
