import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { birthOf } from '../../../src/engine/processes/table.ts';
import { ENGINE, State } from '../../../src/engine/store/state.ts';
import { afterTest } from '../../support/cleanup.ts';
import { BY_HAND, node, startEngine } from '../../support/engine.ts';
import { fakeTime } from '../../support/fake-clock.ts';
import { tempFolder } from '../../support/folders.ts';
import { isAlive, serve } from '../../support/processes.ts';
import { until } from '../../support/until.ts';

/** Deaf to SIGTERM: a child, one with no variables whose parent is gone, and one in a session of its own. */
const STUBBORN = `trap '' TERM
sleep 300 & echo $! >> pids
(env -i sleep 300 & echo $! >> pids)
"$NODE" -e 'const c = child_process.spawn("sleep", ["300"], { detached: true, stdio: "ignore" }); c.unref(); console.log(String(c.pid))' >> pids
echo $$ >> pids
echo started
wait`;

const stubborn = (cwd) => ({ when: BY_HAND, do: { shell: STUBBORN, cwd, env: { NODE: process.execPath } } });

async function pidsIn(folder, count) {
  const pids = await until(() => {
    const lines = readFileSync(join(folder, 'pids'), 'utf8').trim().split('\n').filter(Boolean);
    return lines.length === count && lines.map(Number);
  });
  afterTest(() => pids.filter(isAlive).forEach((pid) => process.kill(pid, 'SIGKILL')));
  assert.deepEqual(pids.filter(isAlive), pids);
  return pids;
}

(process.platform === 'win32' ? describe.skip : describe)('Ending processes', () => {
  it('leaves none of a timed-out command, though they ignore SIGTERM, when the run is over', async () => {
    const [cwd, time] = [tempFolder(), fakeTime()];
    const engine = await startEngine({
      time,
      automations: { a: { ...stubborn(cwd), limits: { timeout: '5s' } } },
    });
    const over = engine.run('a');
    const pids = await pidsIn(cwd, 4);
    await time.pass(5000);
    assert.equal((await over).reason, 'timeout');
    assert.deepEqual(pids.filter(isAlive), []);
  });

  it('lets a stopped command clean up, and touches no other run', async () => {
    const [cwd, other] = [tempFolder(), tempFolder()];
    const shell = `trap 'echo tidied > note; exit' TERM; sleep 300 & echo $! > pids; wait`;
    const engine = await startEngine({
      automations: {
        a: { when: BY_HAND, do: { shell, cwd } },
        b: { when: BY_HAND, do: { shell, cwd: other } },
      },
    });
    const [run] = await Promise.all([engine.api.runNow('a'), engine.api.runNow('b')]);
    const pids = [...(await pidsIn(cwd, 1)), ...(await pidsIn(other, 1))];
    await engine.api.stop(run.id);
    assert.deepEqual(pids.map(isAlive), [false, true]);
    assert.equal(readFileSync(join(cwd, 'note'), 'utf8'), 'tidied\n');
    await engine.stop();
    assert.deepEqual(pids.filter(isAlive), []);
  });

  it("does not wait for a step's background process, and ends it when the workflow is stopped", async () => {
    const cwd = tempFolder();
    const steps = [
      { id: 'server', shell: 'sleep 300 & echo $! >> pids' },
      { id: 'test', shell: 'echo $$ >> pids; sleep 300' },
    ];
    const engine = await startEngine({ automations: { a: { when: BY_HAND, do: { steps, cwd } } } });
    const run = await engine.api.runNow('a');
    const pids = await pidsIn(cwd, 2);
    await engine.api.stop(run.id);
    assert.deepEqual(pids.filter(isAlive), []);
  });

  it('ends what a killed engine left behind before the run is marked interrupted', async () => {
    const cwd = tempFolder();
    const home = tempFolder({ 'automations/a.yaml': stubborn(cwd) });
    const server = await serve(home);
    await server.api.runNow('a');
    const pids = await pidsIn(cwd, 4);
    await until(() => readFileSync(join(home, 'store/journal'), 'latin1').includes('children/'));
    await server.kill();
    assert.deepEqual(pids.filter(isAlive), pids);
    const engine = await startEngine({ home });
    assert.deepEqual(pids.filter(isAlive), []);
    assert.equal((await engine.history('a'))[0].reason, 'interrupted');
  });

  it('finds a child that killed the engine before it could be recorded', async () => {
    const cwd = tempFolder();
    const shell = 'kill -9 $PPID; echo $$ > pids; exec sleep 300';
    const home = tempFolder({ 'automations/a.yaml': { when: BY_HAND, do: { shell, cwd } } });
    const server = await serve(home);
    server.api.runNow('a').catch(() => {});
    await server.exited;
    const pids = await pidsIn(cwd, 1);
    await startEngine({ home });
    assert.deepEqual(pids.filter(isAlive), []);
  });

  it('spares a process that merely has a recorded pid', async () => {
    const [program, ...args] = node('setInterval(() => {}, 1000)');
    const stranger = spawn(program, args, { detached: true, stdio: 'ignore' });
    afterTest(() => stranger.kill('SIGKILL'));
    const birth = birthOf(stranger.pid, Date.now());
    const engine = await startEngine();
    const { store } = engine.services;
    const record = { ...birth, pid: stranger.pid, started: birth.started - 10_000 };
    await store.write(() => new State(store, ENGINE, 'children').set('gone', record));
    await engine.restart();
    assert.ok(isAlive(stranger.pid));
  });
});
