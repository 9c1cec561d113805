import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BY_HAND, gate, node, startEngine } from '../../support/engine.ts';
import { tempFolder } from '../../support/folders.ts';
import { isAlive, serve } from '../../support/processes.ts';
import { until } from '../../support/until.ts';

const PARENT = { when: BY_HAND, do: { shell: 'echo $PPID' } };
const byHand = (action) => ({ when: BY_HAND, do: action });
const pidIn = (cwd) => until(() => Number(readFileSync(join(cwd, 'pid'), 'utf8')));

/** Runs commands until one has another parent than the engine, and gives that. */
async function spawnerOf(api, enginePid = process.pid) {
  for (;;) {
    const parent = Number((await api.waitFor((await api.runNow('parent')).id)).result);
    if (parent !== enginePid) return parent;
  }
}

async function withSpawner(automations, options = {}) {
  const engine = await startEngine({ automations: { parent: PARENT, ...automations }, ...options });
  return { ...engine, spawner: await spawnerOf(engine.api) };
}

(process.platform === 'linux' ? describe : describe.skip)('Commands that keep coming', () => {
  it('give the same results through a spawner as without', async () => {
    const text = 'é😀\u2028\r\n"\\'.repeat(30_000);
    const variables =
      'const { UNPROMPTED_RUN_ID, UNPROMPTED_CHILD_ID, ...env } = process.env; console.log(env)';
    const automations = {
      echo: byHand({ command: 'cat', stdin: `${text}.` }),
      variables: byHand({ command: node(variables), env: { MINE: '{{secrets.KEY}}' } }),
      fails: byHand({ shell: 'echo no such branch >&2; exit 3' }),
      killed: byHand({ shell: 'kill -9 $$' }),
      missing: byHand({ command: 'no-such-program-here' }),
      nowhere: byHand({ command: 'true', cwd: join(tempFolder(), 'gone') }),
      loud: byHand({ command: 'head -c 17000000 /dev/zero' }),
    };
    const options = {
      env: { UNPROMPTED_SECRET_KEY: 'hunter22' },
      automations: { parent: PARENT, ...automations },
    };
    const engine = await startEngine(options);
    const endings = async () =>
      (await Promise.all(Object.keys(automations).map(engine.run))).map(({ reason, result, error }) => ({
        reason,
        result,
        error,
      }));
    const direct = await endings();
    assert.equal(direct[0].result, `${text}.`);
    await spawnerOf(engine.api);
    assert.deepEqual(await endings(), direct);
  });

  it('are stopped with all that they started', async () => {
    const cwd = tempFolder();
    const { api } = await withSpawner({
      a: byHand({ shell: `trap '' TERM; env -i sleep 300 & echo $! > pid; wait`, cwd }),
    });
    const run = await api.runNow('a');
    const pid = await pidIn(cwd);
    await api.stop(run.id);
    assert.equal(isAlive(pid), false);
  });

  it('keep their spawner while a background process writes to it, and no longer', async () => {
    const cwd = tempFolder();
    const shell = '(sleep 4; echo still here; touch survived) &';
    const { run, spawner } = await withSpawner({ a: byHand({ shell, cwd }) });
    assert.equal((await run('a')).status, 'ran');
    await until(() => !isAlive(spawner));
    assert.ok(existsSync(join(cwd, 'survived')));
    assert.equal(Number((await run('parent')).result), process.pid);
  });

  it('keep it for a background process when the engine stops in a process that lives on', async () => {
    const cwd = tempFolder();
    const { command, open } = gate();
    const script = '("$@"; echo still here; touch survived) &';
    const { run, stop, spawner } = await withSpawner({
      a: byHand({ command: ['sh', '-c', script, 'sh', ...command], cwd }),
    });
    assert.equal((await run('a')).status, 'ran');
    await stop();
    open();
    await until(() => !isAlive(spawner));
    assert.ok(existsSync(join(cwd, 'survived')));
  });

  it('get a spawner whose runtime prints something of its own first', async () => {
    // With this variable, the system's loader prints a table as each program starts.
    const { run } = await startEngine({ automations: { parent: PARENT }, env: { LD_SHOW_AUXV: '1' } });
    await until(async () => Number((await run('parent')).result.split('\n').at(-1)) !== process.pid);
  });

  it('fail as interrupted if the spawner is killed, and later ones still run', async () => {
    const cwd = tempFolder();
    const { run, spawner } = await withSpawner({
      a: byHand({ shell: 'echo $$ > pid; exec sleep 300', cwd }),
    });
    const over = run('a');
    const pid = await pidIn(cwd);
    process.kill(spawner, 'SIGKILL');
    assert.equal((await over).reason, 'interrupted');
    assert.equal(isAlive(pid), false);
    assert.equal((await run('parent')).status, 'ran');
  });

  it('leave nothing if the spawner dies before it can say what it started', async () => {
    const cwd = tempFolder();
    const { run } = await withSpawner({
      a: byHand({ shell: 'echo $$ > pid; kill -9 $PPID; exec sleep 300', cwd }),
    });
    assert.equal((await run('a')).reason, 'interrupted');
    assert.equal(isAlive(await pidIn(cwd)), false);
  });

  it('are not started by a stuck spawner after they were stopped', async () => {
    const cwd = tempFolder();
    const { api, run, spawner } = await withSpawner({ a: byHand({ command: 'touch started', cwd }) });
    process.kill(spawner, 'SIGSTOP');
    const { id } = await api.runNow('a');
    await until(async () => (await api.getRun(id)).entries.length > 0);
    await api.stop(id);
    assert.equal((await api.waitFor(id)).status, 'stopped');
    assert.deepEqual([isAlive(spawner), existsSync(join(cwd, 'started'))], [false, false]);
    assert.equal((await run('parent')).status, 'ran');
  });

  it('are tried again after their spawner is killed, if they say that is safe', async () => {
    const action = { shell: 'kill -9 $PPID; exec sleep 300' };
    const { api } = await withSpawner({ a: { ...byHand(action), retry: { interrupted: true } } });
    const { id } = await api.runNow('a');
    await until(async () => (await api.peek(id)).run.attempt === 2);
    assert.equal((await api.peek(id)).run.reason, 'retrying');
  });

  it('leave no spawner when the engine stops or is killed', async () => {
    const { home, stop, spawner } = await withSpawner({});
    await stop();
    await until(() => !isAlive(spawner));
    const server = await serve(home);
    const second = await spawnerOf(server.api, server.child.pid);
    await server.kill();
    await until(() => !isAlive(second));
  });

  it("are not started by a dead engine's spawner once the next engine has settled them", async () => {
    const cwd = tempFolder();
    const home = tempFolder({
      'automations/parent.yaml': PARENT,
      'automations/a.yaml': byHand({ command: 'touch started', cwd }),
    });
    const server = await serve(home);
    const spawner = await spawnerOf(server.api, server.child.pid);
    process.kill(spawner, 'SIGSTOP');
    const run = await server.api.runNow('a');
    await until(async () => (await server.api.getRun(run.id)).entries.length > 0);
    await server.kill();
    const engine = await startEngine({ home });
    assert.equal(isAlive(spawner), false);
    assert.equal((await engine.history('a'))[0].reason, 'interrupted');
    assert.equal(existsSync(join(cwd, 'started')), false);
  });
});
