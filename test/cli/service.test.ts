import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DOMParser } from 'linkedom';
import { launchd } from '../../src/cli/service/launchd.ts';
import { taskScheduler } from '../../src/cli/service/task-scheduler.ts';
import { afterTest } from '../support/cleanup.ts';
import { BY_HAND, node } from '../support/engine.ts';
import { tempFolder, writeFiles } from '../support/folders.ts';
import { CLI, lastingApi } from '../support/processes.ts';
import { until } from '../support/until.ts';

/** A user whose `systemctl` only takes notes, and an extension's folder to install from. */
function machine(systemctl = 'echo "$@" >> "$0.calls"') {
  const root = tempFolder({
    'bin/systemctl': `#!/bin/sh\n${systemctl}\n`,
    'extensions/one/package.json': '{"type":"module"}',
  });
  chmodSync(join(root, 'bin/systemctl'), 0o755);
  const dist = join(root, 'extensions/one/dist');
  cpSync(join(CLI, '..'), dist, { recursive: true, filter: (path) => !path.endsWith('.map') });
  const home = join(root, 'a "home" at 100% of $HOME');
  const env = {
    ...process.env,
    UNPROMPTED_HOME: home,
    XDG_CONFIG_HOME: root,
    PATH: `${root}/bin:${process.env.PATH}`,
  };
  const run = (script, args = [], more = {}) =>
    spawnSync(process.execPath, [script, ...args], { env: { ...env, ...more }, encoding: 'utf8' });
  const units = () => readdirSync(join(root, 'systemd/user')).map((name) => join(root, 'systemd/user', name));
  return { home, dist, run, units, calls: () => readFileSync(join(root, 'bin/systemctl.calls'), 'utf8') };
}

/** Runs the unit's command with the unit's variables, as systemd would. */
function startUnit(file) {
  const words = (setting) =>
    [...readFileSync(file, 'utf8').matchAll(new RegExp(`^${setting}=(.*)`, 'gm'))].flatMap(([, line]) =>
      line.match(/"(?:[^"\\]|\\.)*"/g).map((word) => JSON.parse(word).replaceAll('%%', '%')),
    );
  const [program, ...args] = words('ExecStart').map((word) => word.split('$$').join('$'));
  const variables = Object.fromEntries(words('Environment').map((pair) => pair.split(/=(.*)/s, 2)));
  const child = spawn(program, args, {
    env: { PATH: process.env.PATH, OLLAMA_HOST: '', ...variables },
    stdio: 'ignore',
  });
  afterTest(() => child.kill('SIGKILL'));
  return once(child, 'exit');
}

describe('The service under systemd', () => {
  beforeEach(function () {
    if (process.platform !== 'linux') this.skip();
  });

  it('has a sound unit, says what it needs, outlives its extension, follows an update and is removed', async () => {
    const { home, dist, run, units, calls } = machine();
    writeFiles(home, {
      'automations/job.yaml': {
        when: BY_HAND,
        do: { command: node('console.log(process.env.KEY.length)'), env: { KEY: '{{secrets.KEY}}' } },
      },
      'automations/build.yaml': { when: BY_HAND, do: { task: 'build' } },
    });
    const installed = run(join(dist, 'cli.js'), ['service', 'install', '--copy-secrets'], {
      UNPROMPTED_SECRET_KEY: 'ten-length',
    });
    assert.match(installed.stderr, /build still needs a window: it runs a task/);
    assert.match(calls(), /--user enable --now unprompted-\w+\.service/);
    const [unit] = units();
    const verified = spawnSync('systemd-analyze', ['verify', unit], { encoding: 'utf8' });
    if (!verified.error)
      assert.deepEqual(
        [verified.status, verified.stderr.includes('unprompted')],
        [0, false],
        verified.stderr,
      );

    rmSync(dist, { recursive: true });
    let exited = startUnit(unit);
    const api = lastingApi(home);
    assert.equal((await api.waitFor((await api.runNow('job')).id)).result, '10');
    assert.equal(JSON.parse(run(CLI, ['service', 'status', '--json']).stdout).owns_engine, true);

    assert.equal(run(CLI, ['service', 'install']).status, 0);
    assert.deepEqual(await exited, [0, null]);
    exited = startUnit(unit);
    await until(async () => (await api.status()).owner === 'service');
    assert.equal(run(CLI, ['service', 'uninstall']).status, 0);
    await exited;
    assert.deepEqual([units(), existsSync(join(home, 'service'))], [[], false]);
    assert.match(calls(), /--user disable --now/);
  });

  it('goes with the extension that installed it, and with no other', () => {
    const { dist, run, units } = machine();
    run(join(dist, 'cli.js'), ['service', 'install']);
    run(join(CLI, '../uninstall.js'));
    assert.equal(units().length, 1);
    run(join(dist, 'uninstall.js'));
    assert.deepEqual(units(), []);
  });

  it('leaves nothing behind, and names another way, where systemd does not answer', () => {
    const { home, run, units } = machine('echo "Failed to connect to bus" >&2; exit 1');
    const { status, stderr } = run(CLI, ['service', 'install']);
    assert.deepEqual([status, units(), existsSync(join(home, 'service'))], [1, [], false]);
    assert.match(stderr, /Failed to connect to bus[^]*unprompted serve/);
  });
});

describe("The other systems' service files", () => {
  const folder = '/R&D <100%>/é';
  const launch = {
    name: 'unprompted',
    folder,
    argv: [`${folder}/code`, 'serve'],
    env: { UNPROMPTED_HOME: folder },
  };
  const textsOf = (xml, tag) =>
    [...new DOMParser().parseFromString(xml, 'text/xml').querySelectorAll(tag)].map(
      (element) => element.textContent,
    );

  it('keep a path as text for launchd', () => {
    assert.deepEqual(textsOf(Object.values(launchd(launch).files)[0], 'string'), [
      'app.unprompted',
      ...launch.argv,
      folder,
    ]);
  });

  it('keep a path as text for Task Scheduler', () => {
    const [batch, task] = Object.values(taskScheduler(launch).files);
    assert.deepEqual(textsOf(task.toString('utf16le').slice(1), 'WorkingDirectory'), ['/R&D <100%>']);
    assert.ok(batch.includes('set "UNPROMPTED_HOME=/R&D <100%%>/é"\r\n"/R&D <100%%>/é/code" "serve"'));
  });
});
