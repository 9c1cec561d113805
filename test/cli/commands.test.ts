import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { afterTest } from '../support/cleanup.ts';
import { BY_HAND, gate, node } from '../support/engine.ts';
import { tempFolder } from '../support/folders.ts';
import { CLI, runCli, serve, startCli } from '../support/processes.ts';
import { until } from '../support/until.ts';

const ESCAPE = '\u001B';
const saying = (word) => ({ when: BY_HAND, do: { command: node('console.log(process.argv[1])', word) } });
const homeWith = (automations) =>
  tempFolder(
    Object.fromEntries(Object.entries(automations).map(([id, text]) => [`automations/${id}.yaml`, text])),
  );
const json = async (home, ...args) => JSON.parse((await runCli(home, [...args, '--json'])).stdout);

describe('The command line with no engine running', () => {
  it('executes its own run, starts no trigger, and tells failure by its exit status', async () => {
    const home = homeWith({
      hello: saying('hello'),
      bad: { when: BY_HAND, do: { command: node('process.exit(3)') } },
      due: { when: { schedule: { once: '2020-01-01' } } },
    });
    const [hello, bad] = await Promise.all([
      runCli(home, ['run', 'hello']),
      runCli(home, ['run', 'bad', '--wait', '--json']),
    ]);
    assert.deepEqual(
      [hello.status, hello.stdout.trim(), bad.status, JSON.parse(bad.stdout).status],
      [0, 'hello', 1, 'failed'],
    );
    const runs = await json(home, 'history');
    assert.deepEqual(runs.map(({ automation }) => automation).toSorted(), ['bad', 'hello']);
    for (const field of 'id automation status reason scheduled_for started_at finished_at result error notified notify_reason model computer'.split(
      ' ',
    )) {
      assert.ok(field in runs[0], field);
    }
  });

  it('creates from flags, lists, gives the next times, pauses and deletes', async () => {
    const home = tempFolder();
    const { file } = await json(
      home,
      'create',
      '--name',
      'Morning: brief',
      '--prompt',
      'Sum "it" up',
      '--agent',
      '--model',
      'local/m',
      '--schedule',
      'daily',
      '--at',
      '08:00',
      '--zone',
      'Asia/Tokyo',
    );
    assert.deepEqual(parse(readFileSync(file, 'utf8')), {
      name: 'Morning: brief',
      when: { schedule: { repeat: 'daily', at: '08:00', timezone: 'Asia/Tokyo' } },
      do: { agent: { instructions: 'Sum "it" up', model: 'local/m' } },
    });
    assert.deepEqual(
      await json(home, 'next', 'morning-brief', '--after', '2030-01-01T00:00:00Z', '--count', '2'),
      ['2030-01-01T23:00:00.000Z', '2030-01-02T23:00:00.000Z'],
    );
    await runCli(home, ['pause', 'morning-brief']);
    const [{ id, group, enabled, next_run: next, url }] = await json(home, 'list');
    assert.deepEqual([id, group, enabled, next, url], ['morning-brief', 'Schedules', false, null, null]);
    await runCli(home, ['delete', 'morning-brief']);
    assert.equal(existsSync(file), false);
  });

  it('creates from a description, and saves nothing that it did not understand', async () => {
    const home = tempFolder();
    const unclear = await runCli(home, ['create', 'whenever the mood strikes, do a thing']);
    assert.deepEqual([unclear.status === 0, await json(home, 'list')], [false, []]);
    assert.match(
      (await json(home, 'create', 'weekdays at 18:30, summarise my day')).sentence,
      /weekday at 18:30/,
    );
  });

  it('takes the kind of a schedule in any letter case', async () => {
    const create = (...flags) =>
      json(tempFolder(), 'create', '--command', 'git status', '--schedule', ...flags);
    assert.match((await create('Weekdays')).sentence, /weekday at 08:00/);
    assert.match((await create('Once', '--on', '2099-03-01')).next_run, /^2099/);
  });

  it("reads a ~ in the home's path, and says why a path can't be the home", async () => {
    const user = tempFolder({ file: '' });
    const env = { HOME: user, USERPROFILE: user };
    const status = (home) => runCli(home, ['status'], { env, cwd: tempFolder() });
    assert.equal((await status('~/mine')).status, 0);
    assert.ok(existsSync(`${user}/mine`));
    assert.match((await status(`${user}/file`)).stderr, /file can't be the home/);
  });

  it("says where a workflow's runs are", async () => {
    const home = tempFolder({ 'workflows/tidy.yaml': { steps: [{ id: 'a', command: node('') }] } });
    await runCli(home, ['run', '--workflow', 'tidy']);
    assert.match((await runCli(home, ['history', 'tidy'])).stderr, /under "workflows\/tidy"/);
    assert.equal((await json(home, 'history', 'workflows/tidy')).length, 1);
  });

  it("names a draft's faults in a dry run", async () => {
    const args = ['create', '--schedule', 'dayly', '--command', 'x', '--dry-run'];
    assert.match((await runCli(tempFolder(), args)).stderr, /Line 3: .*Did you mean "daily"/);
  });

  it('refuses input past its limit', async () => {
    const { stderr } = await runCli(tempFolder(), ['import', '-'], {
      input: Buffer.alloc(17 * 2 ** 20, '#'),
    });
    assert.match(stderr, /The input can't be read: it is larger than 16 MB/);
  });

  it('checks files, naming the line and the mend', async () => {
    const folder = tempFolder({ 'good.yaml': saying('x'), 'bad.yaml': 'when:\n  shedule: { every: 1h }\n' });
    const { status, stdout } = await runCli(tempFolder(), ['check', 'good.yaml', 'bad.yaml'], {
      cwd: folder,
    });
    assert.equal(status, 1);
    assert.match(stdout, /^bad\.yaml:2:3: .*schedule/);
  });

  it("approves a workspace's automation, but not from inside a run", async () => {
    const home = tempFolder();
    const cwd = tempFolder({ '.vscode/automations/job.yaml': saying('approved') });
    assert.equal(
      (await runCli(home, ['approve', 'job'], { cwd, env: { UNPROMPTED_RUN_ID: '1-a' } })).status,
      1,
    );
    assert.match((await runCli(home, ['run', 'job'], { cwd })).stderr, /waits for your approval/);
    assert.match(
      (await runCli(home, ['approve', 'job', '--workspace', cwd])).stdout,
      /\+when:[^]*Approved job/,
    );
    assert.equal((await runCli(home, ['run', 'job'], { cwd })).stdout.trim(), 'approved');
  });

  it('approves all that waits at once, unless it is only to show it', async () => {
    const home = homeWith({ own: saying('x') });
    await runCli(home, ['import', '-'], { input: '@yearly one\n@yearly two\n' });
    const approve = async (...more) =>
      (await json(home, 'approve', '--all', ...more)).map(({ name, approved }) => `${name} ${approved}`);
    assert.deepEqual(await approve('--show'), ['one false', 'two false']);
    assert.deepEqual(await approve(), ['one true', 'two true']);
    assert.deepEqual(
      (await json(home, 'list')).map(({ state }) => state),
      ['on', 'on', 'on'],
    );
  });

  it('leaves the engine to others while it waits for an answer', async () => {
    const home = homeWith({ job: saying('x') });
    const asTerminal = 'data:text/javascript,process.stdin.isTTY=process.stderr.isTTY=true';
    const child = spawn(process.execPath, ['--import', asTerminal, CLI, 'delete', 'job'], {
      env: { ...process.env, UNPROMPTED_HOME: home },
    });
    afterTest(() => child.kill());
    await once(child.stderr, 'data');
    const { api } = await serve(home);
    assert.equal((await api.status()).owner, 'server');
    child.stdin.write('y\n');
    await once(child, 'close');
    assert.deepEqual(await api.list(), []);
  });

  it('runs what it created in the folder given, and names a copy after its original', async () => {
    const [home, cwd] = [tempFolder(), tempFolder({ 'job.js': 'console.log("here")' })];
    const flags = ['--id', 'job', '--every', '1d', '--command', `"${process.execPath}" job.js`, '--cwd', '.'];
    assert.match((await runCli(home, ['create', ...flags], { cwd })).stderr, /No engine is running/);
    assert.equal((await json(home, 'create', '--copy', 'job')).id, 'job-copy');
    assert.equal((await json(home, 'run', 'job-copy')).result, 'here');
  });

  it('gives wrong use as JSON too', async () => {
    assert.deepEqual(await json(tempFolder(), 'run'), { error: "missing required argument 'id'" });
  });
});

describe('The command line with an engine running', () => {
  it('names what is wrong with a mistyped value, run, input or followed automation', async () => {
    const home = tempFolder({
      'automations/next.yaml': { ...saying('{{after.result}}'), when: { after: { automation: 'gone' } } },
      'workflows/each.yaml': { inputs: { names: { type: 'list' } }, steps: [{ id: 'a', command: 'echo' }] },
    });
    const { api } = await serve(home);
    for (const [args, said] of [
      [['preview', 'next', '--set', 'after.reslut=x'], /no value "after.reslut". It has after.result$/m],
      [['preview', 'next', '--set', 'afetr.result=x'], /no value "afetr"/],
      [['replay', '999'], /no run or automation "999"/],
      [['run', '--workflow', 'each', '--input', 'names=a,b', '--wait'], /type list, such as \["a", "b"\]/],
      [['check'], /next\.yaml.*follows the automation gone/],
    ]) {
      const { status, stdout, stderr } = await runCli(home, args);
      assert.equal(status, ['run', 'check'].includes(args[0]) ? 1 : 2, args.join(' '));
      assert.match(stdout + stderr, said);
    }
    const after = { result: { any: 1 }, run_id: '1-a' };
    const copied = { fired_at: '2027-01-01T00:00:00Z', text: '', after };
    assert.deepEqual((await api.preview({ ref: 'next' }, { values: copied })).event.after, after);
  });

  it('exits with 2 on wrong use, and names the mend', async () => {
    const home = homeWith({ hello: saying('x') });
    const cwd = tempFolder({ '.vscode/automations/hello.yaml': saying('y') });
    await serve(home);
    const uses = [
      [['lisst'], /Did you mean list/],
      [['run', 'helo'], /Did you mean "hello"/],
      [['run', 'hello', '-w', cwd], /more than one.*home:hello/],
      [['history', '--limit', 'many'], /whole number/],
      [['create', '--schedule', 'daily', '--at', '25:00', '--command', 'x'], /not a time/],
      [['history', '--status', 'failed,lost', 'hello'], /Choose from queued/],
      [['history', '--status', 'failed,ran', 'helo'], /Did you mean "hello"/],
      [['next', 'hello', '--after', '01/02/2030'], /not a time such as/],
      [['create', '--every', '1h', '--prompt', ''], /--prompt is empty/],
      [['create', '--schedule', 'weekdays', '--on', 'sat', '--command', 'x'], /weekly --on/],
      [['serve', '--tls-cert', 'cert.pem'], /go with --listen/],
      [['secret', 'set', 'KEY', 'value'], /piped in/],
    ];
    for (const [args, mend] of uses) {
      const { status, stderr } = await runCli(home, args);
      assert.equal(status, 2, args.join(' '));
      assert.match(stderr, mend);
    }
  });

  it('streams a run while it lasts, and serve and history --follow print it when it ends', async () => {
    const { command, open } = gate();
    const home = homeWith({
      job: { when: BY_HAND, do: { command: command.with(2, `console.log("early"); ${command[2]}`) } },
    });
    const server = await serve(home);
    const follower = startCli(home, ['history', '--follow', '--json']);
    const run = startCli(home, ['run', 'job', '--wait']);
    await until(() => run.printed.stdout.includes('early'));
    open();
    assert.deepEqual([(await run.exited).status, run.printed.stdout.trim()], [0, 'early']);
    await until(() => /ran +job +early/.test(server.printed.stdout));
    assert.equal(JSON.parse(await until(() => follower.printed.stdout)).result, 'early');
  });

  it('stops following the history once nobody reads it', async () => {
    const home = homeWith({ job: { when: BY_HAND } });
    const { api } = await serve(home);
    const { child, exited } = startCli(home, ['history', '--follow']);
    child.stdout.destroy();
    await api.runNow('job');
    assert.equal((await exited).status, 0);
  });

  it('stops a run that it started without waiting', async () => {
    const home = homeWith({ job: { when: BY_HAND, do: { command: gate().command } } });
    await serve(home);
    const { id } = await json(home, 'run', 'job');
    assert.deepEqual(await json(home, 'stop', 'job'), { stopped: 1 });
    assert.equal((await json(home, 'show', id)).status, 'stopped');
  });

  it('aligns tables, colours them only on request, and lets no result steer the terminal', async () => {
    const home = homeWith({ 日本語: saying(`${ESCAPE}]0;title\u0007${ESCAPE}[2Jtext`), a: saying('x') });
    const { api } = await serve(home);
    for (const id of ['日本語', 'a']) await api.waitFor((await api.runNow(id)).id);
    const [plain, coloured, refused] = await Promise.all(
      [{ FORCE_COLOR: '' }, { FORCE_COLOR: '1', NO_COLOR: '' }, { FORCE_COLOR: '1', NO_COLOR: '1' }].map(
        async (env) => (await runCli(home, ['history'], { env })).stdout,
      ),
    );
    assert.deepEqual(
      [plain.includes(ESCAPE), coloured.includes(`${ESCAPE}[32mran`), refused],
      [false, true, plain],
    );
    const [, narrow, wide] = plain.split('\n').map((line) => line.indexOf(' ran '));
    assert.equal(narrow - wide, 3);
  });

  it('takes a secret from standard input, and previews without running or showing it', async () => {
    const home = homeWith({
      job: {
        when: BY_HAND,
        do: {
          command: node('console.log(process.env.KEY.length)', '{{text}}'),
          env: { KEY: '{{secrets.KEY}}' },
        },
      },
    });
    const { api } = await serve(home);
    await runCli(home, ['secret', 'set', 'KEY'], { input: 'ten-length\r\n' });
    const { stdout } = await runCli(home, ['preview', 'job', '--set', 'text=two words']);
    assert.deepEqual(
      [stdout.includes('"two words"'), stdout.includes('ten-length'), await api.history({ limit: 1 })],
      [true, false, []],
    );
    assert.equal((await json(home, 'run', 'job', '--wait')).result, '10');
  });

  it("runs a workspace's automations for as long as a serve that stands by holds it", async () => {
    const home = tempFolder();
    const folder = tempFolder({ '.vscode/automations/app.yaml': { when: { app: { events: 'started' } } } });
    await runCli(home, ['approve', 'app', '-w', folder]);
    const { api } = await serve(home);
    const second = startCli(home, ['serve', '--workspace', folder]);
    await until(async () => (await api.history({ limit: 1 }))[0]?.status === 'ran');
    assert.match(second.printed.stderr, /Standing by/);
    await second.kill();
    await until(async () => (await api.list()).length === 0);
  });
});
