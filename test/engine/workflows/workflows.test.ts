import assert from 'node:assert/strict';
import { BY_HAND, node, startEngine } from '../../support/engine.ts';
import { fakeTime } from '../../support/fake-clock.ts';
import { startModelServer } from '../../support/model-server.ts';
import { ANY_EVENT, runWith } from '../../support/runs.ts';
import { until } from '../../support/until.ts';

/** A step that gives back its argument. The window notes each call, and fails those whose argument is in `failing`. */
const say = (id, text = id, more = {}) => ({ id, editor_command: { command: 'say', args: [text] }, ...more });

async function start(action, { workflows = {}, files = {}, more = {}, ...options } = {}) {
  const named = Object.entries(workflows).map(([id, content]) => [`workflows/${id}.yaml`, content]);
  const engine = await startEngine({
    ...options,
    files: { ...files, ...Object.fromEntries(named) },
    automations: { a: { ...ANY_EVENT, do: action, ...more } },
  });
  const [said, failing] = [[], new Set()];
  await engine.openWindow({
    async runEditorCommand(_id, _command, [text]) {
      said.push(text);
      if (failing.has(text)) throw new Error(`${text} broke`);
      return text;
    },
  });
  const entries = async (run, kind) =>
    (await engine.api.getRun(run.id)).entries.filter(({ type }) => type === kind);
  return {
    ...engine,
    said,
    failing,
    entries,
    go: (data = '') => runWith(engine, 'a', { sse: { data } }),
    retry: async (run) => engine.api.waitFor((await engine.api.retry(run.id)).id),
    endings: async (run) => (await entries(run, 'step_ended')).map(({ step, status }) => `${step} ${status}`),
    waiting: (reason) => until(async () => (await engine.history('a'))[0].reason === reason),
  };
}

describe('Workflows', () => {
  it('hand results on, record each step, and end with the last result', async () => {
    const flow = await start({
      steps: [
        { id: 'one', command: node('console.log(6 * 7)') },
        say('two', '{{steps.one.result}}/{{steps.one.exit_code}}/{{sse.data}}'),
      ],
    });
    const run = await flow.go('x');
    assert.equal(run.result, '42/0/x');
    assert.deepEqual((await flow.entries(run, 'step_started'))[1].input, {
      editor_command: { command: 'say', args: ['42/0/x'] },
    });
    const [one] = await flow.entries(run, 'step_ended');
    assert.deepEqual([one.step, one.result, one.output, typeof one.ms], ['one', '42', '42', 'number']);
    assert.equal((await flow.entries(run, 'output'))[0].step, 'one');
  });

  describe('with typed inputs', () => {
    const inputs = {
      n: { type: 'integer', required: true },
      tags: { type: 'list' },
      who: { default: 'all' },
    };
    const workflows = {
      w: { inputs, steps: [say('s', '{{inputs}}')], output: { got: '{{steps.s.result}}' } },
    };
    const call = { workflow: { name: 'w', inputs: { n: '{{sse.data.n}}', tags: '{{sse.data.tags}}' } } };

    it('bind trigger values and defaults', async () => {
      const flow = await start(call, { workflows });
      assert.deepEqual((await flow.go({ n: '3', tags: '["a"]' })).result, {
        got: { n: 3, tags: ['a'], who: 'all' },
      });
    });

    it('fail as invalid_input before any step', async () => {
      const flow = await start(call, { workflows });
      for (const data of [{ n: 'three' }, { n: 1.5 }, {}, { n: 1, tags: 5 }])
        assert.equal((await flow.go(data)).reason, 'invalid_input');
      assert.deepEqual(flow.said, []);
    });

    it('run by hand, take what was typed as text, and list their runs', async () => {
      const flow = await start(call, { workflows });
      const run = await flow.api.waitFor((await flow.api.runWorkflow('w', { n: 1, who: '{{date}}' })).id);
      assert.equal(run.result.got.who, '{{date}}');
      await flow.go({ n: 2 });
      assert.equal((await flow.api.history({ workflow: 'w', limit: 10 })).length, 2);
    });

    it('are previewed without running', async () => {
      const flow = await start(call, { workflows });
      const { parts } = await flow.api.preview({ ref: 'a' }, { values: { sse: { data: { n: 2 } } } });
      assert.deepEqual(parts.at(-1), { label: 's: Arguments', content: ['{"n":2,"tags":null,"who":"all"}'] });
      assert.deepEqual(flow.said, []);
    });
  });

  it('skip a step whose condition fails, and repeat one for each item', async () => {
    const flow = await start({
      steps: [
        say('each', '<{{item}}>', { for_each: '{{sse.data}}', if: { not: { value: 'item', equals: 'b' } } }),
        say('never', 'no', { if: { value: 'steps.each.status', equals: 'failed' } }),
      ],
    });
    for (const data of [['a', 'b', 'c'], 'a\r\nb\n\nc\n', '["a","b","c"]'])
      assert.deepEqual((await flow.go(data)).result, ['<a>', '<c>']);
    assert.deepEqual(await flow.endings(await flow.go(['a', 'b'])), [
      'each[0] ran',
      'each[1] skipped',
      'each ran',
      'never skipped',
    ]);
    assert.equal((await flow.go({ not: 'a list' })).reason, 'invalid_input');
  });

  it('carry on past a failure if told to', async () => {
    const test = {
      id: 'test',
      command: node('console.error("2 failing"); process.exit(4)'),
      on_error: 'continue',
    };
    const flow = await start({
      steps: [test, say('tell', '{{steps.test.status}} {{steps.test.exit_code}} {{steps.test.output}}')],
    });
    assert.equal((await flow.go()).result, 'failed 4 2 failing');
  });

  it('run only the always steps after a failure, and tell handlers the step and its output', async () => {
    const workflows = {
      inner: { steps: [{ id: 'test', command: node('console.log("boom"); process.exit(1)') }] },
    };
    const flow = await start(
      {
        steps: [
          { id: 'build', workflow: { name: 'inner' } },
          say('ship'),
          say('tidy', 'tidy {{steps.ship.status}}', { always: true }),
        ],
      },
      { workflows },
    );
    await flow.write({
      handler: {
        when: { run_failed: {} },
        do: { steps: [say('s', '{{failure.step}}: {{failure.output}}')] },
      },
    });
    assert.match((await flow.go()).error, /^Step build\/test: .* exited with code 1: boom$/);
    await flow.finished('handler');
    assert.deepEqual(flow.said, ['tidy skipped', 'build/test: boom']);
  });

  it('stop as skipped or failed, with a message', async () => {
    const stop = (how) => ({
      id: how,
      stop: how,
      message: 'It was {{sse.data}}',
      if: { value: 'sse.data', equals: how },
    });
    const flow = await start({
      steps: [stop('skipped'), stop('failed'), say('rest'), say('tidy', 'tidy', { always: true })],
    });
    const [skipped, failed] = [await flow.go('skipped'), await flow.go('failed')];
    assert.deepEqual(
      [skipped.status, skipped.detail, failed.status, failed.error],
      ['skipped', 'It was skipped', 'failed', 'It was failed'],
    );
    assert.equal((await flow.go('fine')).result, 'rest');
    assert.deepEqual(flow.said, ['tidy', 'tidy', 'rest', 'tidy']);
  });

  it('end a step at its timeout', async () => {
    const slow = { id: 'slow', command: node('setInterval(() => {}, 1000)'), timeout: '50ms' };
    const flow = await start({ steps: [slow, say('tidy', 'tidy', { always: true })] });
    const run = await flow.go();
    assert.deepEqual(
      [run.reason, run.error, flow.said],
      ['timeout', 'Step slow: It did not finish within 50ms', ['tidy']],
    );
  });

  it("wait past the run's deadline without holding a slot", async () => {
    const time = fakeTime();
    const flow = await start(
      { steps: [{ id: 'pause', wait: '2m' }, say('after')] },
      { time, files: { 'config.yaml': { queues: { default: 1 } } }, more: { limits: { timeout: '1m' } } },
    );
    const over = flow.go();
    await flow.waiting('waiting');
    await flow.write({ other: { when: BY_HAND } });
    assert.equal((await flow.run('other')).status, 'ran');
    await time.pass(119_000);
    assert.deepEqual(flow.said, []);
    await time.pass(2000);
    assert.equal((await over).result, 'after');
  });

  it('retry a step that asks for it, without repeating what a called workflow finished', async () => {
    const workflows = { inner: { steps: [say('first'), say('second')] } };
    const flow = await start(
      { steps: [{ id: 'call', workflow: { name: 'inner' }, retry: { attempts: 3, after: '1ms' } }] },
      { workflows },
    );
    flow.failing.add('second');
    assert.equal((await flow.go()).status, 'failed');
    assert.deepEqual(flow.said, ['first', 'second', 'second', 'second']);
  });

  it('retry from the failed step, also in a retry of a retry', async () => {
    const flow = await start({
      steps: [
        say('first'),
        say('optional', 'optional', { on_error: 'continue' }),
        say('each', '{{item}}', { for_each: ['x', 'y', 'z'] }),
        say('last', '{{steps.first.result}} {{steps.each.result.0}}'),
        say('tidy', 'tidy', { always: true }),
      ],
    });
    flow.failing.add('optional').add('y').add('z');
    const first = await flow.go();
    flow.failing.delete('y');
    const second = await flow.retry(first);
    flow.failing.clear();
    assert.equal((await flow.retry(second)).result, 'first x');
    assert.deepEqual(flow.said, [
      'first',
      'optional',
      'x',
      'y',
      'tidy',
      'y',
      'z',
      'tidy',
      'z',
      'first x',
      'tidy',
    ]);
  });

  it("keep finished steps across the automation's own retries", async () => {
    const flow = await start(
      { steps: [say('first'), say('second')] },
      { more: { retry: { attempts: 2, after: '1ms' } } },
    );
    flow.failing.add('second');
    assert.equal((await flow.go()).attempt, 2);
    assert.deepEqual(flow.said, ['first', 'second', 'second']);
  });

  it("retry a model's passing fault after 1 minute and then 5, though an earlier step had an effect", async () => {
    const [time, model] = [fakeTime(), await startModelServer([{ status: 504 }, { status: 504 }, 'Done'])];
    const flow = await start(
      { steps: [say('first'), { id: 'think', ask: { prompt: 'Well?' } }] },
      { time, files: model.files },
    );
    const over = flow.go();
    for (const [attempt, minutes] of [
      [1, 1],
      [2, 5],
    ]) {
      await until(
        async () =>
          (await flow.history('a'))[0].detail ===
          `Attempt ${attempt} of the step think failed; trying again after ${minutes}m`,
      );
      await flow.services.store.write(() => {});
      await time.pass(minutes * 60_000);
    }
    assert.deepEqual([(await over).result, flow.said, model.requests.length], ['Done', ['first'], 3]);
  });

  it('send a reply to the model, and run no other step again', async () => {
    const model = await startModelServer(['Long answer', 'Short answer']);
    const flow = await start(
      { steps: [say('read'), { id: 'think', ask: { prompt: 'Sum up {{steps.read.result}}' } }, say('post')] },
      { files: model.files },
    );
    const reply = await flow.api.waitFor((await flow.api.reply((await flow.go()).id, 'Shorter')).id);
    assert.deepEqual([reply.result, flow.said], ['Short answer', ['read', 'post']]);
    assert.match(model.requests[1].text, /Long answer[^]*Shorter/);
  });

  it('refuse a cycle before any step runs', async () => {
    const calling = (name) => ({ steps: [say('s'), { id: 'next', workflow: { name } }] });
    const flow = await start(
      { workflow: { name: 'x' } },
      { workflows: { x: calling('y'), y: calling('x') } },
    );
    assert.match((await flow.go()).error, /cycle/);
    assert.deepEqual(flow.said, []);
  });

  it("use an agent's own secrets under run_as, and never hand one to the next step", async () => {
    const env = { UNPROMPTED_SECRET_KEY: 'shared-key', UNPROMPTED_SECRET_bot__KEY: 'own-key' };
    const print = {
      id: 'print',
      command: node('console.log(process.env.K.length, process.env.K)'),
      env: { K: '{{secrets.KEY}}' },
    };
    const workflows = { w: { steps: [print, say('next', '{{steps.print.result}}')] } };
    const flow = await start(
      {
        steps: [
          { id: 'own', workflow: { name: 'w' }, run_as: 'bot' },
          { id: 'shared', workflow: { name: 'w' } },
        ],
      },
      { workflows, env, files: { 'agents/bot.md': 'Be brief.' } },
    );
    await flow.go();
    assert.deepEqual(flow.said, ['7 ••••••', '10 ••••••']);
  });

  it('need attention, and do not run, when the agent of run_as is gone', async () => {
    const flow = await start({ steps: [{ ...say('one'), run_as: 'ghost' }] });
    assert.match((await flow.row('a')).problem, /"ghost", which is missing/);
    assert.deepEqual([(await flow.go()).reason, flow.said], ['invalid_definition', []]);
  });
});
