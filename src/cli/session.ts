import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { connectToHome, type Connection } from '../link/connection.ts';
import { homeFolder } from '../link/home.ts';
import { reachEngine, type Reached } from '../link/reach.ts';
import { UserError } from '../schema/errors.ts';
import type { ClientApi, EngineApi } from '../schema/rpc/engine.ts';
import { globalsOf } from './options.ts';

const LOOK_AGAIN = 250;
const ANSWER_WITHIN = 5000;

export const NO_ENGINE =
  'No engine is running, so nothing starts by itself. Open the editor, or run "unprompted serve".';

const remoteAddress = (): string | undefined => process.env.UNPROMPTED_URL || undefined;

/** The nearest folder at or above `folder` that has automations. */
export function workspaceAround(folder: string): string | undefined {
  if (existsSync(join(folder, '.vscode', 'automations'))) return folder;
  return dirname(folder) === folder ? undefined : workspaceAround(dirname(folder));
}

/** The folders given with `--workspace`. For a remote engine they are paths on its machine. */
export function namedWorkspaces(command: Command): string[] {
  const folders = globalsOf(command).workspace ?? [];
  if (remoteAddress()) return folders;
  for (const folder of folders) {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      throw new UserError(`The workspace ${folder} is not a folder`, 'usage');
  }
  return folders.map((folder) => resolve(folder));
}

/** Where something new is saved: the home, unless a workspace was named. */
export function scopeFor(command: Command): string {
  return namedWorkspaces(command)[0] ?? 'home';
}

async function connectRemotely(address: string, client: Partial<ClientApi>): Promise<Connection> {
  return (await import('../link/remote.ts')).connectRemotely(address, process.env, client);
}

async function reach(client: Partial<ClientApi>): Promise<Reached> {
  const address = remoteAddress();
  if (!address) return reachEngine(homeFolder(), client);
  const connection = await connectRemotely(address, client);
  return { ...connection, finish: async () => connection.close(), abandon: async () => connection.close() };
}

/** Waits without taking the lock, which would keep a lasting engine from it. False if none came in time. */
export async function untilAnEngineRuns(patience = Infinity): Promise<boolean> {
  const address = remoteAddress();
  for (const end = performance.now() + patience; performance.now() < end;) {
    await sleep(LOOK_AGAIN);
    const connection = await (address
      ? connectRemotely(address, {}).catch(() => undefined)
      : connectToHome(homeFolder(), { signal: AbortSignal.timeout(ANSWER_WITHIN) }));
    connection?.close();
    if (connection && connection.engine.owner !== 'brief') return true;
  }
  return false;
}

/**
 * Does `work` with the engine that is running, or with a brief one of this process. That keeps every window
 * from starting triggers, so `work` must not wait for a person. `near` are more places to look for a workspace.
 */
export async function withEngine<Result>(
  command: Command,
  work: (api: EngineApi, reached: Reached) => Promise<Result>,
  { client = {}, near = [] }: { client?: Partial<ClientApi>; near?: string[] } = {},
): Promise<Result> {
  const named = namedWorkspaces(command);
  const found = remoteAddress()
    ? []
    : [...(named.length > 0 ? [] : [process.cwd()]), ...near].flatMap((path) => workspaceAround(path) ?? []);
  for (let tries = 1; ; tries++) {
    const reached = await reach(client);
    try {
      // Another command's brief engine may close just now. Nothing has been asked of it yet, so that is harmless.
      const present = reached.api.present({ kind: 'cli', folders: [...named, ...found], trusted: true });
      if (
        await present.then(
          () => true,
          (error: unknown) => (tries < 5 ? false : Promise.reject(error)),
        )
      )
        return await work(reached.api, reached);
    } finally {
      await reached.finish();
    }
  }
}
