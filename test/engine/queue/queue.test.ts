import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MINUTE, SECOND } from '../../../src/schema/units.ts';
import { BY_HAND, gate, node, startEngine } from '../../support/engine.ts';
import { fakeTime } from '../../support/fake-clock.ts';
import { tempFolder } from '../../support/folders.ts';
import { until } from '../../support/until.ts';

const statuses = async (engine, id = undefined) =>
  (await engine.history(id)).map(({ status, reason }) => (reason ? `${status} ${reason}` : status));

async function runAll(engine, ...ids) {
  for (const id of ids) await engine.api.runNow(id);
}

describe('The queue', () => {
  it('runs one at a time for each automation, unless it may overlap', async () => {
    const { command, open } = gate();
    const serial = { when: BY_HAND, do: { command } };
    const engine = await startEngine({
      automations: { serial, parallel: { ...serial, queue: { overlap: true } } },
    });
    await runAll(engine, 'serial', 'serial', 'parallel', 'parallel');
    assert.deepEqual(await statuses(engine), ['running', 'queued', 'running', 'running']);
    open();
    const [first, second] = await engine.finished('serial', 2);
    assert.ok(second.started_at >= first.finished_at);
  });

  it('runs 20 at once by default, and as many as config.yaml says in a named queue', async () => {
    const waiting = { when: BY_HAND, do: { editor_command: 'wait' }, queue: { overlap: true } };
    const automations = { usual: waiting, heavy: { ...waiting, queue: { overlap: true, name: 'heavy' } } };
    const engine = await startEngine({ automations, files: { 'config.yaml': { queues: { heavy: 2 } } } });
    const calls = [];
    await engine.openWindow({ runEditorCommand: () => new Promise((resolve) => calls.push(resolve)) });
    await runAll(engine, ...Array(22).fill('usual'), ...Array(3).fill('heavy'));
    const counts = async () =>
      (await engine.api.list()).map(({ id, running, waiting: queued }) => [id, running, queued]);
    await until(() => calls.length === 22);
    assert.deepEqual(await counts(), [
      ['heavy', 2, 1],
      ['usual', 20, 2],
    ]);
    await until(() => calls.splice(0).forEach((resolve) => resolve(null)) ?? engine.engine.idle);
    assert.deepEqual(await statuses(engine), Array(25).fill('ran'));
  });

  it('gives no slot to a run that waits for a window, and keeps that run across a restart', async () => {
    const automations = { needy: { when: BY_HAND, do: { editor_command: 'x' } }, plain: { when: BY_HAND } };
    const first = await startEngine({ automations, files: { 'config.yaml': { queues: { default: 1 } } } });
    await runAll(first, 'needy');
    assert.equal((await first.run('plain')).status, 'ran');
    assert.deepEqual(await statuses(first, 'needy'), ['queued no_window']);
    const second = await first.restart();
    await second.openWindow({ runEditorCommand: async () => 'done' });
    assert.deepEqual(
      (await second.finished('needy')).map(({ result, attempt }) => [result, attempt]),
      [['done', 1]],
    );
  });

  it('refuses a run past max_waiting, and skips one that is past max_late', async () => {
    const time = fakeTime();
    const { command, open } = gate();
    const job = {
      when: { after: { automation: 'source' } },
      do: { command },
      queue: { max_waiting: 1, max_late: '30s' },
    };
    const engine = await startEngine({ time, automations: { job, source: { when: BY_HAND } } });
    for (let times = 0; times < 3; times++) await engine.run('source');
    await assert.rejects(engine.api.runNow('job'), /queue is full/);
    await time.pass(MINUTE);
    open();
    await engine.finished('job', 3);
    assert.deepEqual(await statuses(engine, 'job'), ['ran', 'skipped too_late', 'skipped queue_full']);
  });

  it('keeps only the latest waiting run of each key', async () => {
    const { command, open } = gate();
    const job = {
      when: { editor: { event: 'task_ended', settle: '0s' } },
      do: { command },
      queue: { keep: 'latest', key: '{{editor.task}}' },
    };
    const engine = await startEngine({ automations: { job } });
    for (const [index, task] of ['first', 'a', 'b', 'a'].entries()) {
      await engine.api.editorEvent({ event: 'task_ended', task, exit_code: index });
      await until(async () => (await engine.history()).length > index);
    }
    open();
    await engine.finished('job', 4);
    assert.deepEqual(await statuses(engine), ['ran', 'skipped superseded', 'ran', 'ran']);
  });

  for (const [how, turnOff] of Object.entries({
    paused: (engine) => engine.api.setPaused(['job'], true),
    disabled: (engine, job) => engine.write({ job: { ...job, enabled: false } }),
  })) {
    it(`never starts a waiting run once its automation is ${how}`, async () => {
      const { command, open } = gate();
      const job = { when: BY_HAND, do: { command } };
      const engine = await startEngine({ automations: { job } });
      await runAll(engine, 'job', 'job');
      await turnOff(engine, job);
      open();
      await engine.finished('job', 2);
      assert.deepEqual(await statuses(engine), ['ran', 'skipped paused']);
    });
  }

  it('keeps waiting runs while their file is broken, and runs them on the mended one', async () => {
    const { command, open } = gate();
    const engine = await startEngine({ automations: { job: { when: BY_HAND, do: { command } } } });
    await runAll(engine, 'job', 'job');
    await engine.write({ job: 'when: [' });
    open();
    await engine.finished('job');
    assert.deepEqual(await statuses(engine), ['ran', 'queued']);
    await engine.write({ job: { when: BY_HAND, do: { command: node('console.log("mended")') } } });
    assert.equal((await engine.finished('job', 2))[1].result, 'mended');
  });

  it('stops one run, or all that are running and waiting', async () => {
    const engine = await startEngine({
      automations: { job: { when: BY_HAND, do: { command: gate().command } } },
    });
    await runAll(engine, 'job', 'job', 'job');
    assert.equal(await engine.api.stop((await engine.history())[1].id), 1);
    assert.deepEqual(await statuses(engine), ['running', 'stopped stopped', 'queued']);
    assert.equal(await engine.api.stop('job'), 2);
    assert.deepEqual(await statuses(engine), Array(3).fill('stopped stopped'));
  });
});

describe('A retry', () => {
  const failingTwice = (file) =>
    node(
      'fs.appendFileSync(process.argv[1], "x"); process.exitCode = +(fs.statSync(process.argv[1]).size < 3)',
      file,
    );

  it('does not happen to a failed command by default', async () => {
    const engine = await startEngine({
      automations: { job: { when: BY_HAND, do: { command: failingTwice(join(tempFolder(), 'n')) } } },
    });
    const run = await engine.run('job');
    assert.deepEqual([run.status, run.attempt], ['failed', 1]);
  });

  it('repeats the same occurrence after 1 minute and then 5, when asked for, also across a restart', async () => {
    const time = fakeTime();
    const file = join(tempFolder(), 'n');
    let engine = await startEngine({
      time,
      automations: { job: { when: BY_HAND, do: { command: failingTwice(file) }, retry: { attempts: 3 } } },
    });
    await runAll(engine, 'job');
    for (const [attempt, delay] of [
      [2, MINUTE],
      [3, 5 * MINUTE],
    ]) {
      await until(async () =>
        (await engine.history()).some((run) => run.reason === 'retrying' && run.attempt === attempt),
      );
      engine = await engine.restart();
      await time.pass(delay - SECOND);
      assert.deepEqual(await statuses(engine), ['queued retrying']);
      await time.pass(SECOND);
    }
    assert.deepEqual(
      (await engine.finished('job')).map(({ status, attempt, error }) => [status, attempt, error]),
      [['ran', 3, null]],
    );
    assert.equal(readFileSync(file, 'utf8'), 'xxx');
  });
});

describe('A run that the engine is stopped in', () => {
  it('fails as interrupted, sets off its failure handler, and can be retried', async () => {
    const { command, open } = gate();
    const first = await startEngine({
      automations: { job: { when: BY_HAND, do: { command } }, handler: { when: { run_failed: {} } } },
    });
    const { id } = await first.api.runNow('job');
    const brief = await first.restart({ owner: 'brief' });
    assert.deepEqual(await statuses(brief), ['failed interrupted']);
    const second = await brief.restart({ owner: 'window' });
    assert.match((await second.finished('handler'))[0].result, /job failed: The engine stopped/);
    open();
    assert.equal((await second.api.waitFor((await second.api.retry(id)).id)).status, 'ran');
  });

  it('starts again by itself if its file allows that', async () => {
    const { command, open } = gate();
    const first = await startEngine({
      automations: { job: { when: BY_HAND, do: { command }, retry: { interrupted: true } } },
    });
    await runAll(first, 'job');
    const second = await first.restart();
    open();
    assert.deepEqual(
      (await second.finished('job')).map(({ status, attempt }) => [status, attempt]),
      [['ran', 2]],
    );
  });
});

describe('A batch', () => {
  it('makes one run of the events since its last slot, across a restart, and skips when empty', async () => {
    const time = fakeTime();
    const count = {
      when: BY_HAND,
      do: { command: node('console.log(Number(process.argv[1]) + 1)', '{{previous.result}}') },
    };
    const digest = {
      when: { after: { automation: 'count' } },
      batch: { every: '1h' },
      only_when: [{ not: { value: 'after.result', equals: 2 } }],
    };
    let engine = await startEngine({ time, automations: { count, digest } });
    await engine.run('count');
    engine = await engine.restart();
    await engine.run('count');
    await engine.run('count');
    assert.match((await engine.row('digest')).status, /^2 collected/);
    for (let hours = 0; hours < 3; hours++) {
      time.jumpTo(time.now() + 60 * MINUTE);
      await time.pass(2 * SECOND);
    }
    const runs = await engine.finished('digest', 3);
    assert.deepEqual(
      runs.map(({ reason, count: times, result }) => [reason, times, result]),
      [
        ['filtered', 1, null],
        [null, 1, '1\n\n3'],
        ['empty_batch', 2, null],
      ],
    );
    assert.deepEqual(
      (await engine.api.getRun(runs[1].id)).event.batch.items.map(({ after }) => after.result),
      ['1', '3'],
    );
  });
});

describe('Preview and replay', () => {
  it('show each verdict and the exact arguments, then run a past event on the new definition', async () => {
    const echo = (word) => ({
      command: node('console.log(process.argv.slice(1).join())', word, '{{after.result}}'),
    });
    const job = {
      when: { after: { automation: 'source' } },
      only_when: [
        { value: 'after.result', contains: 'nope' },
        { value: 'text', exists: true },
      ],
      do: echo('old'),
    };
    const engine = await startEngine({ automations: { job, source: { when: BY_HAND } } });
    await engine.run('source');
    const [skipped] = await engine.finished('job');
    const preview = await engine.api.preview({ ref: 'job' }, { runId: skipped.id });
    assert.deepEqual(
      [preview.wouldRun, preview.conditions.map(({ holds }) => holds)],
      [false, [false, true]],
    );
    assert.deepEqual(preview.parts.find(({ content }) => Array.isArray(content)).content.slice(-2), [
      'old',
      'Run by hand',
    ]);
    await assert.rejects(
      engine.api.preview({ ref: 'job' }, { values: { result: 1 } }),
      /no value "result".*after/,
    );
    assert.equal((await engine.history('job')).length, 1);
    await engine.write({ job: { ...job, only_when: [], do: echo('new') } });
    assert.equal(
      (await engine.api.waitFor((await engine.api.replay(skipped.id)).id)).result,
      'new,Run by hand',
    );
  });
});
