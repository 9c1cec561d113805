import assert from 'node:assert/strict';
import { BY_HAND, gate, node } from '../support/engine.ts';
import { tempFolder } from '../support/folders.ts';
import { lastingApi, serve, startCli } from '../support/processes.ts';
import { until } from '../support/until.ts';

/** A run of `job` that a `run --wait` is showing, on an engine that `serve` owns. */
async function startWaiting(more = {}) {
  const { command, open } = gate();
  const home = tempFolder({
    'automations/job.yaml': {
      when: BY_HAND,
      do: { command: command.with(2, `console.log("begun"); ${command[2]}`) },
      ...more,
    },
    'automations/quick.yaml': { when: BY_HAND, do: { command: node('') } },
  });
  const owner = await serve(home);
  const waiter = startCli(home, ['run', 'job', '--wait']);
  await until(() => waiter.printed.stdout.includes('begun'));
  return { home, owner, waiter, open };
}

async function standBy(home) {
  const { printed } = startCli(home, ['serve']);
  await until(() => printed.stderr.includes('Standing by'));
}

describe('When the engine is taken over', () => {
  it('run --wait follows its run to the next engine, and prints nothing twice', async () => {
    const { home, owner, waiter, open } = await startWaiting({ retry: { interrupted: true } });
    await standBy(home);
    await owner.kill('SIGTERM');
    await until(() => waiter.printed.stdout === 'begun\nbegun\n');
    open();
    const { status, stdout, stderr } = await waiter.exited;
    assert.deepEqual([status, stdout], [0, 'begun\nbegun\n']);
    assert.match(stderr, /job ran/);
  });

  it('history --follow prints each ending once, also of a run further back than its limit', async () => {
    const { home, owner, waiter } = await startWaiting();
    const api = lastingApi(home);
    const runQuick = async () => api.waitFor((await api.runNow('quick')).id);
    await runQuick();
    const follower = startCli(home, ['history', '--follow', '--limit', '1', '--json']);
    const shown = () =>
      follower.printed.stdout
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line));
    await Promise.all([standBy(home), until(() => shown().length === 1)]);
    await owner.kill();
    await until(() => shown().length === 2);
    await runQuick();
    await until(() => shown().length >= 3);
    assert.deepEqual(
      shown().map(({ automation, status }) => `${automation} ${status}`),
      ['quick ran', 'job failed', 'quick ran'],
    );
    const { status, stderr } = await waiter.exited;
    assert.deepEqual([status, /job failed.*engine stopped during this run/.test(stderr)], [1, true]);
  });

  it('by nobody, run --wait says that its run still waits', async () => {
    const { owner, waiter } = await startWaiting({ retry: { interrupted: true } });
    await owner.kill();
    const { status, stderr } = await waiter.exited;
    assert.deepEqual([status, /Run \S+ waits for the editor/.test(stderr)], [1, true]);
  });
});
