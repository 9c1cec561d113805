import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { connect as connectSocket } from 'node:net';
import { join } from 'node:path';
import { connectOver, connectToHome } from '../../src/link/connection.ts';
import { EngineThread } from '../../src/link/engine-thread.ts';
import { readAddress } from '../../src/link/home.ts';
import { tryLock } from '../../src/link/owner/lock.ts';
import { afterTest } from '../support/cleanup.ts';
import { BY_HAND, gate, node } from '../support/engine.ts';
import { tempFolder } from '../support/folders.ts';
import { CLI, connect, lastingApi, serve, startCli } from '../support/processes.ts';
import { until } from '../support/until.ts';

const ownerOtherThan = (api, pid) =>
  until(async () => [await api.status()].find((status) => status.pid !== pid));

describe('The lock', () => {
  it('goes to exactly one of many contenders, round after round, under a long path', async () => {
    const folder = join(tempFolder(), 'long'.repeat(30));
    mkdirSync(folder);
    for (let round = 0; round < 30; round++) {
      const winners = (await Promise.all(Array.from({ length: 6 }, () => tryLock(folder)))).filter(Boolean);
      assert.equal(winners.length, 1);
      assert.equal(await tryLock(folder), undefined);
      winners[0]();
    }
  });
});

describe('Processes that share a home', () => {
  it('keep one record for each of 100 slots, and start none twice, when the owner is killed midway', async () => {
    const ledger = join(tempFolder(), 'ledger');
    const append =
      process.platform === 'win32' ? `Add-Content '${ledger}' $env:SLOT` : `echo "$SLOT" >> '${ledger}'`;
    const tick = (name) => ({
      when: { schedule: { every: '1s' } },
      do: { shell: append, env: { SLOT: `${name} {{schedule.scheduled_for}}` } },
      queue: { missed: 'all' },
    });
    const names = Array.from({ length: 25 }, (_, index) => `tick-${index}`);
    const home = tempFolder(
      Object.fromEntries(names.map((name) => [`automations/${name}.yaml`, tick(name)])),
    );
    const servers = [1, 2, 3].map(() => startCli(home, ['serve']));
    const api = lastingApi(home);
    const records = () => api.history({ limit: 10_000 });
    await until(async () => (await records()).length >= 40);
    const { pid } = await api.status();
    await servers.find(({ child }) => child.pid === pid).kill();
    await until(async () => (await records()).length >= 100);
    await api.setPaused(names, true);
    await until(async () => (await api.status()).running === 0);

    const runs = await records();
    for (const name of names) {
      const slots = runs
        .filter(({ automation }) => automation === name)
        .flatMap(({ scheduled_for: slot, count }) =>
          Array.from({ length: count }, (_, back) => Date.parse(slot) - back * 1000),
        );
      const first = Math.min(...slots);
      assert.deepEqual(
        slots.toSorted((a, b) => a - b),
        slots.map((_, index) => first + index * 1000),
      );
    }
    const started = readFileSync(ledger, 'utf8').trim().split(/\r?\n/);
    assert.equal(new Set(started).size, started.length);
    for (const run of runs.filter(({ status }) => status === 'ran'))
      assert.ok(started.includes(`${run.automation} ${run.scheduled_for}`));
  });

  it('mark a run that a kill cut off as interrupted, end its process, and run the next slot', async () => {
    const pidFile = join(tempFolder(), 'pid');
    const hangOnce = node(
      'if (!fs.existsSync(process.argv[1])) { fs.writeFileSync(process.argv[1], `${process.pid}`); setInterval(() => {}, 1000) }',
      pidFile,
    );
    const home = tempFolder({
      'automations/job.yaml': { when: { schedule: { every: '1s' } }, do: { command: hangOnce } },
    });
    const first = await serve(home);
    const child = await until(() => existsSync(pidFile) && Number(readFileSync(pidFile, 'utf8')));
    await first.kill();
    const { api } = await serve(home);
    const runs = await until(async () =>
      [await api.history({ limit: 100 })].find((all) => all.some(({ status }) => status === 'ran')),
    );
    assert.deepEqual([runs.at(-1).status, runs.at(-1).reason], ['failed', 'interrupted']);
    await until(() => assert.throws(() => process.kill(child, 0), { code: 'ESRCH' }) ?? true);
  });

  it('leave a suspended owner its lock, and its run goes on when it wakes', async function () {
    if (process.platform === 'win32') return this.skip();
    const { command, open } = gate();
    const home = tempFolder({ 'automations/job.yaml': { when: BY_HAND, do: { command } } });
    const owner = await serve(home);
    const { id } = await owner.api.runNow('job');
    owner.child.kill('SIGSTOP');
    assert.equal(await tryLock(join(home, 'run')), undefined);
    assert.equal(await connectToHome(home, { signal: AbortSignal.timeout(100) }), undefined);
    open();
    owner.child.kill('SIGCONT');
    assert.equal((await owner.api.waitFor(id)).status, 'ran');
  });

  it('hand over to a newer version once nothing runs, and never to an older one', async () => {
    const { command, open } = gate();
    const home = tempFolder({ 'automations/job.yaml': { when: BY_HAND, do: { command } } });
    const { api } = await serve(home);
    await connect(home, { self: { owner: 'service', version: '0.0.1' } });
    const { id } = await api.runNow('job');
    const newer = await connect(home, { self: { owner: 'window', version: '0.10.0' } });
    const ended = api.waitFor(id);
    setTimeout(open, 700);
    assert.equal((await ended).status, 'ran');
    await newer.closed;
    (await tryLock(join(home, 'run')))();
  });

  it("let a window's thread own the engine, give way to the service, and take over again", async () => {
    const home = tempFolder({ 'automations/app.yaml': { when: { app: { events: 'started' } } } });
    const thread = new EngineThread(join(CLI, '../worker.js'), home, assert.fail);
    afterTest(() => thread.stop());
    const api = lastingApi(home);
    assert.deepEqual([(await api.status()).owner, (await api.status()).pid], ['window', process.pid]);
    const service = startCli(home, ['serve', '--service']);
    assert.equal((await ownerOtherThan(api, process.pid)).owner, 'service');
    await service.kill();
    assert.equal((await ownerOtherThan(api, service.child.pid)).owner, 'window');
    assert.equal((await api.history({ limit: 10 })).length, 1);
  });

  it('answer nobody who lacks the token, and shrug off noise', async () => {
    const home = tempFolder();
    const { api } = await serve(home);
    const { socket } = readAddress(home);
    await assert.rejects(connectOver(connectSocket(socket), 'wrong', {}), { code: 'offline' });
    for (const noise of ['not json\n', 'null\n', 'x'.repeat(100_000)]) {
      await new Promise((resolve) =>
        connectSocket(socket)
          .on('error', () => {})
          .on('close', resolve)
          .resume()
          .write(noise),
      );
    }
    assert.equal((await api.status()).owner, 'server');
  });
});
