/** The same work set up twice: 1,000 idle cron schedules, and three webhooks. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { provideNodeRed } from '../../scripts/lib/node-red.js';
import { connectToHome } from '../../src/link/connection.ts';
import { afterTest } from '../../test/support/cleanup.ts';
import { tempFolder } from '../../test/support/folders.ts';
import { freePort } from '../../test/support/http.ts';
import { CLI, runCli } from '../../test/support/processes.ts';
import { SECRET } from './sender.ts';

/** All different, and half a year away. */
export const IDLE_PATTERNS = Array.from(
  { length: 1000 },
  (_, n) => `${n % 60} ${Math.floor(n / 60)} ${(n % 28) + 1} ${((new Date().getMonth() + 6) % 12) + 1} *`,
);

export const idleSchedules = () =>
  Object.fromEntries(
    IDLE_PATTERNS.map((cron, n) => [
      `automations/idle-${n}.yaml`,
      { when: { schedule: { cron } }, do: { command: `echo ${n}` } },
    ]),
  );

/** With no limit that a flood would meet. */
export const webhook = (command = undefined) => ({
  when: { webhook: { secret: 'HOOK', rate_limit: 100_000_000 } },
  do: command && { command },
  queue: { overlap: true, max_waiting: 100_000 },
  notify: 'never',
});

function starter(args, env = {}) {
  return () => {
    const child = spawn(process.execPath, args, { env: { ...process.env, ...env }, stdio: 'ignore' });
    const exited = once(child, 'exit');
    const stop = () => {
      child.kill('SIGTERM');
      return exited;
    };
    afterTest(stop);
    return { pid: child.pid, stop };
  };
}

export async function unprompted(marker, nodeOptions = []) {
  const home = tempFolder({
    ...idleSchedules(),
    'automations/accept.yaml': webhook(),
    'automations/mark.yaml': webhook(['touch', marker]),
    'automations/finish.yaml': webhook(['true']),
    'config.yaml': { webhooks: { port: await freePort() } },
  });
  const rows = JSON.parse((await runCli(home, ['list', '--json'])).stdout);
  return {
    name: 'Unprompted',
    urls: Object.fromEntries(rows.filter(({ url }) => url).map(({ id, url }) => [id, url])),
    start: starter([...nodeOptions, CLI, 'serve'], { UNPROMPTED_HOME: home, UNPROMPTED_SECRET_HOOK: SECRET }),
    /** It answers once a delivery is stored, so its runs are waited for apart. */
    async finished() {
      const { api, close } = await connectToHome(home);
      for (let status = await api.status(); status.running + status.waiting > 0; status = await api.status())
        await sleep(10);
      const [failed] = await api.history({ statuses: ['failed'], limit: 1 });
      close();
      if (failed) throw new Error(failed.error);
    },
  };
}

export async function nodeRed(marker) {
  const port = await freePort();
  const node = (id, type, settings, ...next) => ({ id, type, z: 'tab', ...settings, wires: [next] });
  const listen = (name, ...next) =>
    node(`${name}-in`, 'http in', { url: `/${name}`, method: 'post' }, ...next);
  const reply = (name) => node(`${name}-out`, 'http response', { statusCode: '202' });
  // Spawned with no shell, as ours are. The third output is the exit code.
  const exec = (id, command, ...next) => ({
    ...node(id, 'exec', { command, addpay: '', append: '', useSpawn: 'true' }),
    wires: [[], [], next],
  });
  const flows = [
    { id: 'tab', type: 'tab' },
    ...IDLE_PATTERNS.map((crontab, n) => node(`idle-${n}`, 'inject', { crontab, props: [] }, 'idle')),
    exec('idle', 'echo'),
    listen('accept', 'accept-empty'),
    reply('accept'),
    node(
      'accept-empty',
      'change',
      { rules: [{ t: 'set', p: 'payload', pt: 'msg', to: 'ok', tot: 'str' }] },
      'accept-out',
    ),
    listen('mark', 'mark'),
    exec('mark', `touch ${marker}`, 'mark-out'),
    reply('mark'),
    listen('finish', 'finish'),
    exec('finish', 'true', 'finish-out'),
    reply('finish'),
  ];
  const settings = {
    uiHost: '127.0.0.1',
    uiPort: port,
    flowFile: 'flows.json',
    credentialSecret: false,
    telemetry: { enabled: false, updateNotification: false },
    externalModules: { autoInstall: false, palette: { allowInstall: false } },
    logging: { console: { level: 'error' } },
  };
  const folder = tempFolder({
    'flows.json': JSON.stringify(flows),
    'settings.js': `module.exports = ${JSON.stringify(settings)}`,
  });
  return {
    name: 'Node-RED',
    urls: Object.fromEntries(
      ['accept', 'mark', 'finish'].map((name) => [name, `http://127.0.0.1:${port}/${name}`]),
    ),
    start: starter([
      provideNodeRed(),
      '--no-telemetry',
      '--userDir',
      folder,
      '--settings',
      join(folder, 'settings.js'),
    ]),
    finished: async () => {},
  };
}
