import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterTest } from '../support/cleanup.ts';
import { BY_HAND, gate } from '../support/engine.ts';
import { tempFolder, writeFiles } from '../support/folders.ts';
import { freePort } from '../support/http.ts';
import { CLI, lastingApi, serve } from '../support/processes.ts';
import { until } from '../support/until.ts';

const works = (...command) =>
  process.platform === 'linux' && spawnSync(command[0], command.slice(1)).status === 0;

function serveThrough(home, ...command) {
  const child = spawn(command[0], [...command.slice(1), 'serve'], {
    env: { ...process.env, UNPROMPTED_HOME: home },
    stdio: 'ignore',
  });
  afterTest(() => child.kill('SIGKILL'));
  return child;
}

describe('A full disk', () => {
  it('refuses events and says so, keeps a finished result, and loses nothing once there is room', async function () {
    if (!works('prlimit', '--version')) return this.skip();
    const { command, open } = gate();
    const inbox = tempFolder();
    const home = tempFolder({
      'automations/hook.yaml': { when: { webhook: { verification: 'none' } } },
      'automations/slow.yaml': { when: BY_HAND, do: { command } },
      'automations/watch.yaml': { when: { folder: { path: inbox, settle: '20ms' } } },
      'config.yaml': { webhooks: { port: await freePort() } },
    });
    const first = await serve(home);
    const { api } = first;
    const { url } = await api.show('hook');
    const post = (name) =>
      fetch(url, { method: 'POST', body: name, headers: { 'idempotency-key': name } }).then(
        ({ status }) => status,
      );
    const limitFilesTo = (bytes) =>
      assert.ok(works('prlimit', '--pid', String(first.child.pid), `--fsize=${bytes}:`));
    await until(
      async () => (await post('before')) === 202 && (await api.show('watch')).status === 'watching',
    );
    const slow = await api.runNow('slow');
    await until(async () => (await api.getRun(slow.id)).entries.length > 0);

    // A few bytes of room, so the next entry is written in part.
    limitFilesTo(readFileSync(join(home, 'store/journal')).lastIndexOf('\n') + 20);
    assert.equal(await post('during'), 503);
    assert.match((await api.status()).problems[0], /Events are refused.*can't be written/);
    writeFiles(inbox, { 'a.txt': 'a' });
    open();
    await until(async () => (await api.show('watch')).problem);

    limitFilesTo('unlimited');
    assert.equal(await post('during'), 202);
    const summary = async (from) =>
      (await from.history({ limit: 10 }))
        .map(({ automation, status }) => `${automation} ${status}`)
        .toSorted()
        .join();
    const expected = 'hook ran,hook ran,slow ran,watch ran';
    await until(async () => (await summary(api)) === expected);
    assert.deepEqual((await api.status()).problems, []);
    await api.markRead('all');
    await first.kill();
    assert.equal(await summary((await serve(home)).api), expected);
  });
});

describe("The system's limit on watches", () => {
  it('turns a watch into checks at intervals, and says so', async function () {
    // The limit is lowered only inside a user namespace of this test's own.
    const confined = [
      'unshare',
      '-Ur',
      'sh',
      '-c',
      'echo 0 > /proc/sys/user/max_inotify_watches && exec "$@"',
      'sh',
    ];
    if (!works(...confined, 'true')) return this.skip();
    const inbox = tempFolder({ 'deep/old.txt': 'old' });
    const home = tempFolder();
    serveThrough(home, ...confined, process.execPath, CLI);
    const api = lastingApi(home);
    await api.status();
    writeFiles(home, {
      'automations/watch.yaml': { when: { folder: { path: inbox, recursive: true, settle: 'fast' } } },
    });
    await until(async () => /limit on watches/.test((await api.show('watch')).status));
    writeFiles(inbox, { 'deep/new.txt': 'new' });
    const run = await until(async () => (await api.history({ limit: 1, statuses: ['ran'] }))[0]);
    assert.equal(run.result, `added: ${join(inbox, 'deep/new.txt')}`);
  });
});

describe('Two versions at once', () => {
  it('end with the newer as the owner, and the older takes over when it goes', async () => {
    const { version } = JSON.parse(readFileSync(join(CLI, '../../package.json'), 'utf8'));
    const newer = tempFolder({ 'package.json': '{"type":"module"}' });
    cpSync(join(CLI, '..'), newer, { recursive: true, filter: (path) => !path.endsWith('.map') });
    for (const file of readdirSync(newer)
      .filter((name) => name.endsWith('.js'))
      .map((name) => join(newer, name))) {
      writeFileSync(file, readFileSync(file, 'utf8').replaceAll(`version:"${version}"`, 'version:"99.0.0"'));
    }
    const home = tempFolder({ 'automations/job.yaml': { when: BY_HAND } });
    await serve(home);
    const api = lastingApi(home);
    const update = serveThrough(home, process.execPath, join(newer, 'cli.js'));
    await until(async () => (await api.status()).version === '99.0.0');
    const run = await api.waitFor((await api.runNow('job')).id);
    update.kill('SIGKILL');
    await until(async () => (await api.status()).version === version);
    assert.deepEqual(await api.history({ limit: 10 }), [run]);
  });
});
