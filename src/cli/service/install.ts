/**
 * The service runs a copy of this program that is kept in the home, because an extension's folder goes
 * with each update. A launcher starts whichever copy the record names, and a running service ends, once
 * idle, when the record names another. The system then starts it again.
 */
import { execFile } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { cp, mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { homeFolder } from '../../link/home.ts';
import {
  readServiceRecord,
  serviceFolderOf,
  serviceRecordFileOf,
  type ServiceRecord,
} from '../../link/service-record.ts';
import { build } from '../../schema/build.ts';
import { codeOf, messageOf, UserError } from '../../schema/errors.ts';
import { SECOND } from '../../schema/units.ts';
import { launchd } from './launchd.ts';
import type { Launch, Manager } from './manager.ts';
import { systemd } from './systemd.ts';
import { taskScheduler } from './task-scheduler.ts';

const LAUNCHER = `import { readFileSync } from 'node:fs';
const { copy } = JSON.parse(readFileSync(new URL('installed.json', import.meta.url), 'utf8'));
await import(\`./\${copy}/cli.js\`);
`;
const NOT_NEEDED = /[/\\](?:webview|schemas|extension\.cjs)$|\.map$/;

export interface ServiceStatus {
  installed: boolean;
  /** The system has it and keeps it going. */
  active: boolean;
  manager: string;
  version: string | null;
  files: string[];
}

function managerOf(home: string, runtime: string): Manager {
  const folder = serviceFolderOf(home);
  const suffix =
    home === homeFolder({}) ? '' : `-${createHash('sha256').update(home).digest('hex').slice(0, 8)}`;
  const launch: Launch = {
    name: `unprompted${suffix}`,
    folder,
    argv: [runtime, join(folder, 'start.mjs'), 'serve', '--service'],
    env: { UNPROMPTED_HOME: home, ELECTRON_RUN_AS_NODE: '1' },
  };
  return (process.platform === 'win32' ? taskScheduler : process.platform === 'darwin' ? launchd : systemd)(
    launch,
  );
}

async function run([program, ...args]: string[]): Promise<void> {
  try {
    await promisify(execFile)(program!, args, { timeout: 30 * SECOND, windowsHide: true });
  } catch (error) {
    const cause =
      codeOf(error) === 'ENOENT'
        ? `there is no ${program}`
        : (error as { stderr?: string }).stderr?.trim() || messageOf(error);
    throw new UserError(`"${[program, ...args].join(' ')}" failed: ${cause}`);
  }
}

const succeeds = (command: string[]): Promise<boolean> =>
  run(command).then(
    () => true,
    () => false,
  );

export async function serviceStatus(home: string): Promise<ServiceStatus> {
  const record = readServiceRecord(home);
  const { title, check, files } = managerOf(home, process.execPath);
  const active = record !== undefined && (await succeeds(check));
  return {
    installed: record !== undefined,
    active,
    manager: title,
    version: record?.version ?? null,
    files: record ? Object.keys(files) : [],
  };
}

/** Keeps the copy before it too, which a running service still loads its parts from. */
async function copyProgram(home: string, previous: ServiceRecord | undefined): Promise<void> {
  const folder = serviceFolderOf(home);
  const record = {
    version: build.version,
    copy: `copy-${randomUUID().slice(0, 8)}`,
    runtime: process.execPath,
    source: import.meta.dirname,
  };
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await cp(record.source, join(folder, record.copy), {
    recursive: true,
    filter: (path) => !NOT_NEEDED.test(path),
  });
  await writeFile(join(folder, record.copy, 'package.json'), '{ "type": "module" }');
  await writeFileAtomic(join(folder, 'start.mjs'), LAUNCHER);
  await writeFileAtomic(serviceRecordFileOf(home), JSON.stringify(record));
  const old = (await readdir(folder)).filter(
    (name) => name.startsWith('copy-') && name !== record.copy && name !== previous?.copy,
  );
  for (const name of old) await rm(join(folder, name), { recursive: true, force: true });
}

/** Installs the service, or brings an installed one up to this version. */
export async function installService(home: string): Promise<void> {
  const previous = readServiceRecord(home);
  const manager = managerOf(home, process.execPath);
  try {
    await copyProgram(home, previous);
    for (const [file, content] of Object.entries(manager.files)) {
      await mkdir(dirname(file), { recursive: true });
      await writeFileAtomic(file, content);
    }
    if (previous && (await succeeds(manager.check))) {
      if (previous.runtime === process.execPath) return;
      for (const command of manager.remove) await run(command);
    }
    for (const command of manager.start) await run(command);
  } catch (error) {
    if (!previous) await uninstallService(home);
    throw new UserError(
      `The service could not be installed with ${manager.title}. ${messageOf(error)}\nRun "unprompted serve" under a supervisor of your own instead.`,
    );
  }
}

export async function uninstallService(home: string): Promise<void> {
  const { remove, files } = managerOf(home, process.execPath);
  // It may be half installed, or stopped by hand.
  for (const command of remove) await succeeds(command);
  for (const path of [...Object.keys(files), serviceFolderOf(home)])
    await rm(path, { recursive: true, force: true, maxRetries: 5 });
}

/** A service that came from the npm package, or from another editor, is not this extension's to remove. */
export async function uninstallWithExtension(home: string): Promise<void> {
  const extensionsOf = (dist: string): string => dirname(dirname(dist));
  const source = readServiceRecord(home)?.source;
  if (source && extensionsOf(source) === extensionsOf(import.meta.dirname)) await uninstallService(home);
}
