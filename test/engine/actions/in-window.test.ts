import assert from 'node:assert/strict';
import { BY_HAND, startEngine } from '../../support/engine.ts';
import { fakeTime } from '../../support/fake-clock.ts';
import { tempFolder } from '../../support/folders.ts';
import { ANY_EVENT, runWith } from '../../support/runs.ts';
import { until } from '../../support/until.ts';

const withTask = (options = {}, more = {}) =>
  startEngine({ ...options, automations: { a: { when: BY_HAND, do: { task: 'build', ...more } } } });
const untilWaiting = (engine) => until(async () => (await engine.history('a'))[0].reason === 'no_window');

describe('Tasks and editor commands', () => {
  it('wait for a trusted window that holds the folder', async () => {
    const cwd = tempFolder();
    const engine = await withTask({}, { cwd });
    const calls = [];
    const lend = (name) => async (_id, task) => calls.push([name, task]) && { exitCode: 0 };
    await engine.openWindow({ folders: [tempFolder()], runTask: lend('elsewhere') });
    await engine.openWindow({ folders: [cwd], trusted: false, runTask: lend('untrusted') });
    const over = engine.run('a');
    await untilWaiting(engine);
    await engine.openWindow({ folders: [cwd], runTask: lend('right') });
    assert.equal((await over).status, 'ran');
    assert.deepEqual(calls, [['right', { label: 'build', folder: cwd }]]);
  });

  it('fail as no_window when none comes', async () => {
    const time = fakeTime();
    const engine = await withTask({ time });
    const over = engine.run('a');
    await untilWaiting(engine);
    await engine.services.store.write(() => {});
    await time.pass(11 * 60_000);
    assert.equal((await over).reason, 'no_window');
  });

  it("fail with the task's exit code, or the editor's complaint", async () => {
    const engine = await withTask();
    const answers = [async () => ({ exitCode: 2 }), () => Promise.reject(new Error('There is no such task'))];
    await engine.openWindow({ runTask: () => answers.shift()() });
    assert.equal((await engine.run('a')).error, 'The task "build" exited with code 2');
    assert.match((await engine.run('a')).error, /There is no such task$/);
  });

  it('are cancelled in the window on Stop', async () => {
    const engine = await withTask();
    const calls = [];
    await engine.openWindow({
      runTask: (id) => new Promise(() => calls.push(id)),
      cancel: async (id) => void calls.push(id),
    });
    const over = engine.run('a');
    await until(() => calls.length === 1);
    await engine.api.stop('a');
    assert.deepEqual([(await over).status, calls[1]], ['stopped', calls[0]]);
  });

  it('pass arguments with their types, and give the answer as the result', async () => {
    const editor_command = {
      command: 'my.command',
      args: ['{{sse.data.line}}', { text: 'at {{sse.data.line}}' }],
    };
    const engine = await startEngine({ automations: { a: { ...ANY_EVENT, do: { editor_command } } } });
    await engine.openWindow({ runEditorCommand: async (_id, command, args) => ({ command, args }) });
    const { result } = await runWith(engine, 'a', { sse: { data: { line: 7 } } });
    assert.deepEqual(result, { command: 'my.command', args: [7, { text: 'at 7' }] });
  });
});
