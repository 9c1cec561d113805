import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { connectToHome } from '../../src/link/connection.ts';
import { LastingConnection } from '../../src/link/lasting-connection.ts';
import { afterTest } from './cleanup.ts';
import { until } from './until.ts';

export const CLI = join(import.meta.dirname, '../../dist/cli.js');

export const isAlive = (pid) =>
  /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout);

/** The process that starts an engine's commands in a burst, on Linux. */
export function spawnerOf(pid) {
  const { stdout } = spawnSync('ps', ['-o', 'pid=,args=', '--ppid', String(pid)], { encoding: 'utf8' });
  return Number(/(\d+) .*spawner\.cjs/.exec(stdout)?.[1]);
}

/** Starts the built CLI as a real process, which is killed after the test. */
export function startCli(home, args, { env = {}, cwd = home, input = undefined } = {}) {
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd,
    env: { ...process.env, UNPROMPTED_HOME: home, ...env },
  });
  const printed = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (printed[stream] += text));
  child.stdin.on('error', () => {}).end(input);
  const exited = once(child, 'close').then(([status]) => ({ status, ...printed }));
  const kill = (signal = 'SIGKILL') => {
    child.kill(signal);
    return exited;
  };
  afterTest(() => kill());
  return { child, printed, exited, kill };
}

export const runCli = (home, args, options = {}) => startCli(home, args, options).exited;

/** A connection to whichever process owns the home, once one does. */
export async function connect(home, options = {}) {
  const connection = await until(() => connectToHome(home, options));
  afterTest(() => connection.close());
  return connection;
}

/** Starts `serve`, and waits until some process owns the home. */
export async function serve(home, args = [], options = {}) {
  const server = startCli(home, ['serve', ...args], options);
  return { ...server, api: (await connect(home)).api };
}

/** Calls that go to whichever process owns the home at the time. */
export function lastingApi(home) {
  const connection = new LastingConnection({ home, client: {}, onConnected: async () => {} });
  afterTest(() => connection.close());
  return connection.api;
}
