import assert from 'node:assert/strict';
import { join } from 'node:path';
import { MINUTE, SECOND } from '../../../src/schema/units.ts';
import { BY_HAND, node, startEngine } from '../../support/engine.ts';
import { fakeTime } from '../../support/fake-clock.ts';
import { tempFolder } from '../../support/folders.ts';
import { until } from '../../support/until.ts';

const failing = { command: node('console.error("it broke"); process.exit(3)') };
const eventsOf = async (engine, id) =>
  Promise.all((await engine.history(id)).map(async (run) => (await engine.api.getRun(run.id)).event));

describe('A failure handler', () => {
  it('fires once, when the retries are spent, with the error and the output', async () => {
    const job = { when: BY_HAND, do: failing, retry: { attempts: 2, after: '10ms' } };
    const engine = await startEngine({ automations: { job, handler: { when: { run_failed: {} } } } });
    const run = await engine.run('job');
    const [{ failure }, ...more] = await eventsOf(engine, 'handler');
    assert.deepEqual(
      [run.attempt, failure.automation, failure.run_id, failure.error, more],
      [2, 'job', run.id, run.error, []],
    );
    assert.match(failure.output, /it broke/);
  });

  it('never fires for its own failures, for test runs, or for automations that it does not name', async () => {
    const handler = { when: { run_failed: {} }, do: failing };
    const picky = { when: { run_failed: { automations: 'other' } } };
    const engine = await startEngine({
      automations: { job: { when: BY_HAND, do: failing }, other: { when: BY_HAND }, handler, picky },
    });
    assert.equal((await engine.api.waitFor((await engine.api.testRun({ ref: 'job' })).id)).status, 'failed');
    await engine.run('job');
    await engine.finished('handler');
    assert.deepEqual([(await engine.history('handler')).length, await engine.history('picky')], [1, []]);
  });
});

describe('A chain', () => {
  it('passes the result of each success on', async () => {
    const first = { when: BY_HAND, do: { command: node('console.log("{{.x}} done")') } };
    const automations = {
      first,
      broken: { when: BY_HAND, do: failing },
      second: { when: { after: { automation: 'first' } } },
      never: { when: { after: { automation: 'broken' } } },
    };
    const engine = await startEngine({ automations });
    await Promise.all([engine.run('first'), engine.run('broken')]);
    assert.equal((await engine.finished('second'))[0].result, '{{.x}} done');
    assert.deepEqual(await engine.history('never'), []);
  });

  it('needs attention when what it follows is gone', async () => {
    const engine = await startEngine({
      automations: { second: { when: { after: { automation: 'first' } } } },
    });
    assert.match((await engine.row('second')).problem, /follows the automation first/);
  });

  it('that bites its own tail is slowed, then held', async () => {
    const time = fakeTime();
    const engine = await startEngine({
      time,
      automations: {
        a: { when: { after: { automation: 'b' } } },
        b: { when: { after: { automation: 'a' } } },
      },
    });
    await engine.run('a');
    await until(
      async () => (await time.pass(MINUTE)) && /Held as a loop/.test((await engine.row('a')).status),
    );
    await time.pass(10 * MINUTE);
    assert.deepEqual(
      (await engine.history('a')).map(({ status }) => status),
      [...Array(6).fill('ran'), 'queued'],
    );
  });
});

describe('Replay', () => {
  it('refuses a record that holds no event, so no action runs on empty values', async () => {
    const time = fakeTime();
    const engine = await startEngine({
      time,
      automations: { digest: { when: { app: { events: ['changed'] } }, batch: { every: '1m' } } },
    });
    await time.pass(60_000);
    const [empty] = await engine.finished('digest');
    for (const again of ['replay', 'retry'])
      await assert.rejects(engine.api[again](empty.id), /holds no event.*Nothing was collected/);
  });
});

describe('An app event', () => {
  const reasons = async (engine) => (await eventsOf(engine, 'app')).map(({ app }) => app.reason);

  it('"started" comes with each first engine, and not with a takeover, an edit or a brief engine', async () => {
    const app = { when: { app: { events: 'started' } } };
    let engine = await startEngine({ automations: { app }, owner: 'brief' });
    engine = await engine.restart({ owner: 'window' });
    await engine.finished('app');
    engine = await engine.restart({ tookOver: true });
    await engine.write({ app: { ...app, name: 'Edited' }, late: app });
    assert.deepEqual([await reasons(engine), await engine.history('late')], [['started'], []]);
    engine = await engine.restart({ tookOver: false });
    assert.deepEqual(await reasons(engine), ['started', 'started']);
  });

  it('"enabled" and "changed" come when the automation is turned on or edited', async () => {
    const app = { when: { app: { events: ['enabled', 'changed'] } } };
    const time = fakeTime();
    const engine = await startEngine({ time, automations: { app } });
    await engine.finished('app');
    await engine.write({ app: { ...app, name: 'Edited' } });
    await engine.finished('app', 2);
    await engine.api.setPaused(['app'], true);
    await engine.api.setPaused(['app'], false);
    await engine.finished('app', 3);
    assert.deepEqual(await reasons(await engine.restart()), ['enabled', 'changed', 'enabled']);
  });
});

describe('An editor event', () => {
  it('settles saves into one run, also across a restart', async () => {
    const time = fakeTime();
    const folder = tempFolder();
    const first = await startEngine({
      time,
      automations: { saved: { when: { editor: { event: 'file_saved' } } } },
    });
    const paths = ['a.ts', 'b.ts', 'a.ts'].map((name) => join(folder, name));
    for (const path of paths) await first.api.editorEvent({ event: 'file_saved', folder, path });
    await first.api.editorEvent({ event: 'task_ended', folder, task: 'build' });
    const second = await first.restart();
    await time.pass(2 * SECOND);
    assert.deepEqual(
      (await eventsOf(second, 'saved')).map(({ editor }) => [editor.path, editor.changed_paths]),
      [[paths[0], paths.slice(0, 2)]],
    );
  });

  it('runs once when two windows report one pull, and only for its own workspace', async () => {
    const time = fakeTime();
    const install = {
      when: { editor: { event: 'git_head_changed' } },
      only_when: [{ value: 'editor.changed_paths', glob: 'package-lock.json' }],
    };
    const folder = tempFolder({ '.vscode/automations/install.yaml': install });
    const engine = await startEngine({ time });
    await engine.openWindow({ folders: [folder] });
    await engine.api.approve('install', (await engine.api.approvalFor('install')).digest);
    await engine.services.automations.triggersStarted();
    const pull = {
      event: 'git_head_changed',
      folder,
      old_head: 'a',
      new_head: 'b',
      changed_paths: [join(folder, 'package-lock.json')],
    };
    for (const event of [
      pull,
      pull,
      { ...pull, folder: tempFolder(), new_head: 'c' },
      { ...pull, new_head: 'd', changed_paths: [join(folder, 'README.md')] },
    ]) {
      await engine.api.editorEvent(event);
      await time.pass(2 * SECOND);
    }
    assert.deepEqual(
      (await engine.finished('install', 2)).map(({ status }) => status),
      ['ran', 'skipped'],
    );
  });
});
