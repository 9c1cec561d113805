import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import {
  appendFileSync,
  chmodSync,
  copyFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterTest } from '../../support/cleanup.ts';
import { gate, node, startEngine } from '../../support/engine.ts';
import { fakeTime } from '../../support/fake-clock.ts';
import { tempFolder, writeFiles } from '../../support/folders.ts';
import { until } from '../../support/until.ts';

const watching = (path, settings = {}, more = {}) => ({
  when: { folder: { path, settle: '100ms', ...settings } },
  ...more,
});

/** What each run was told, as `+path` for a new or changed file and `-path` for a removed one. */
async function told(engine, folder, id = 'watch') {
  const details = await Promise.all((await engine.history(id)).map((run) => engine.api.getRun(run.id)));
  const mark = (sign) => (path) => sign + relative(folder, path).replaceAll('\\', '/');
  return details.map(({ event }) =>
    [...event.folder.changed_paths.map(mark('+')), ...event.folder.removed_paths.map(mark('-'))].join(' '),
  );
}

/** Drops one more file. Once its run is over, all that came before has had its chance to run. */
async function allTold(engine, folder, marker = 'zz.txt') {
  writeFiles(folder, { [marker]: 'marker' });
  await until(
    async () =>
      (await told(engine, folder)).some((line) => line.includes(`+${marker}`)) && engine.engine.idle,
  );
  return (await told(engine, folder))
    .map((line) => line.replace(`+${marker}`, '').replace('  ', ' ').trim())
    .filter(Boolean);
}

async function start(files = {}, settings = {}, more = {}) {
  const folder = tempFolder(files);
  return { folder, engine: await startEngine({ automations: { watch: watching(folder, settings, more) } }) };
}

describe('A folder watcher', () => {
  it('takes its first look as a baseline, and runs once each for a copy, a move and an atomic save', async () => {
    const { folder, engine } = await start({ 'old.txt': 'old' });
    const outside = tempFolder({ a: 'a', b: 'b' });
    copyFileSync(join(outside, 'a'), join(folder, 'copied.txt'));
    await engine.finished('watch', 1);
    renameSync(join(outside, 'b'), join(folder, 'moved.txt'));
    await engine.finished('watch', 2);
    writeFileSync(join(folder, 'old.txt.tmp'), 'newer');
    renameSync(join(folder, 'old.txt.tmp'), join(folder, 'old.txt'));
    await engine.finished('watch', 3);
    rmSync(join(folder, 'copied.txt'));
    await engine.finished('watch', 4);
    assert.deepEqual(await allTold(engine, folder), ['+copied.txt', '+moved.txt', '+old.txt', '-copied.txt']);
  });

  for (const ending of ['part', 'crdownload']) {
    it(`runs once, on the whole file, for a stalled .${ending} download`, async () => {
      const { folder, engine } = await start();
      writeFiles(folder, { 'a.zip': '', [`a.zip.${ending}`]: 'first half, ' });
      assert.deepEqual(await allTold(engine, folder), []);
      appendFileSync(join(folder, `a.zip.${ending}`), 'second half');
      renameSync(join(folder, `a.zip.${ending}`), join(folder, 'a.zip'));
      await engine.finished('watch', 2);
      assert.deepEqual(await told(engine, folder), ['+zz.txt', '+a.zip']);
    });
  }

  it('decides by size and time, never by contents', async () => {
    const folder = tempFolder({ 'a.txt': 'one' });
    utimesSync(join(folder, 'a.txt'), 1000, 1000);
    const engine = await startEngine({ automations: { watch: watching(folder) } });
    writeFileSync(join(folder, 'a.txt'), 'two');
    utimesSync(join(folder, 'a.txt'), 1000, 1000);
    assert.deepEqual(await allTold(engine, folder), []);
  });

  it("leaves out tools' folders, temporary files, and what is not included", async () => {
    const { folder, engine } = await start(
      {},
      { recursive: true, include: ['*.txt', '*.pdf*'], exclude: ['drafts'] },
    );
    const left = [
      '.git/a.txt',
      'x/node_modules/a.txt',
      '.#a.txt',
      '~$a.txt',
      'a.pdf.crdownload',
      'a.pdf~',
      'drafts/a.txt',
      'a.png',
    ];
    writeFiles(folder, Object.fromEntries([...left, 'deep/er/B.PDF'].map((name) => [name, 'x'])));
    await engine.finished('watch');
    assert.deepEqual(await allTold(engine, folder), ['+deep/er/B.PDF']);
  });

  it('takes a glob with ! as an exception, and brackets and accents as they read', async () => {
    const { folder, engine } = await start(
      {},
      { include: ['*.txt', '!notes*', 'résumé*', '* (copy).pdf'], exclude: ['old*', '!old-but-good*'] },
    );
    const taken = ['a (copy).pdf', 'old-but-good.txt', 'résumé.doc'.normalize('NFD')];
    writeFiles(folder, Object.fromEntries([...taken, 'notes.txt', 'old.txt'].map((name) => [name, 'x'])));
    assert.equal((await allTold(engine, folder)).join(' '), taken.map((name) => `+${name}`).join(' '));
  });

  it('follows a subfolder that is moved in, renamed, replaced and moved out', async () => {
    const { folder, engine } = await start({ 'stays/s': 's' }, { recursive: true, settle: 'fast' });
    const outside = tempFolder({ 'one/a': 'a', 'one/deep/b': 'b', 'one/node_modules/n': 'n', 'two/c': 'c' });
    const steps = [
      () => renameSync(join(outside, 'one'), join(folder, 'in')),
      () => renameSync(join(folder, 'in'), join(folder, 'new')),
      () => writeFiles(folder, { 'new/deep/b': 'longer' }),
      () => {
        rmSync(join(folder, 'new'), { recursive: true });
        renameSync(join(outside, 'two'), join(folder, 'new'));
      },
      () => {
        renameSync(join(folder, 'new'), join(outside, 'out'));
        writeFiles(folder, { new: 'a file now' });
      },
    ];
    for (const [index, step] of steps.entries()) {
      step();
      await engine.finished('watch', index + 1);
    }
    assert.deepEqual(await allTold(engine, folder), [
      '+in/a +in/deep/b',
      '+new/a +new/deep/b -in/a -in/deep/b',
      '+new/deep/b',
      '+new/c -new/a -new/deep/b',
      '+new -new/c',
    ]);
  });

  it('goes on when its folder is deleted and made again at once, as by a build', async () => {
    const { folder, engine } = await start({ 'lib/old.js': 'x' }, { recursive: true, settle: 'fast' });
    rmSync(folder, { recursive: true });
    writeFiles(folder, { 'lib/new.js': 'x' });
    await engine.finished('watch');
    assert.deepEqual(await allTold(engine, folder, 'lib/zz.txt'), ['+lib/new.js -lib/old.js']);
  });

  it('keeps hearing a subfolder that is made again at once with a child of its own name', async () => {
    const { folder, engine } = await start({ 'app/old': 'x' }, { recursive: true });
    rmSync(join(folder, 'app'), { recursive: true });
    writeFiles(folder, { 'app/app': 'x' });
    await engine.finished('watch');
    assert.equal((await allTold(engine, folder, 'app/zz.txt')).join(' '), '+app/app -app/old');
  });

  it('stays out of subfolders unless recursive, and heeds only the chosen events', async () => {
    const { folder, engine } = await start(
      { 'sub/a.txt': 'a', 'changed.txt': 'a', 'removed.txt': 'a' },
      { events: 'added' },
    );
    writeFiles(folder, { 'sub/b.txt': 'b', 'changed.txt': 'longer', 'added.txt': 'a' });
    rmSync(join(folder, 'removed.txt'));
    assert.deepEqual(await allTold(engine, folder), ['+added.txt']);
  });

  it('leaves a nested folder to the automation that watches it, and takes it back without a run', async () => {
    const folder = tempFolder({ 'inner/old.txt': 'x' });
    const engine = await startEngine({
      automations: { watch: watching(folder, { recursive: true }), inner: watching(join(folder, 'inner')) },
    });
    writeFiles(folder, { 'inner/a.txt': 'a' });
    await engine.finished('inner');
    await engine.api.delete('inner');
    assert.deepEqual(await allTold(engine, folder), []);
    await allTold(engine, folder, 'inner/b.txt');
    assert.deepEqual(await told(engine, folder), ['+zz.txt', '+inner/b.txt']);
  });

  it('starts one run for all that changed while no engine ran', async () => {
    const { folder, engine } = await start({ 'a.txt': 'a', 'b.txt': 'b', 'same.txt': 's' });
    await engine.stop();
    writeFiles(folder, { 'a.txt': 'longer', 'c.txt': 'c' });
    rmSync(join(folder, 'b.txt'));
    const second = await engine.restart();
    await second.finished('watch');
    assert.deepEqual(await allTold(await second.restart(), folder), ['+a.txt +c.txt -b.txt']);
  });

  it('does not replay what changed during a pause', async () => {
    const { folder, engine } = await start();
    await engine.api.setPaused(['watch'], true);
    writeFiles(folder, { 'a.txt': 'a' });
    await engine.api.setPaused(['watch'], false);
    assert.deepEqual(await allTold(engine, folder), []);
  });

  it('makes one follow-up pass of the changes during a run', async () => {
    const { command, open } = gate();
    const { folder, engine } = await start({}, { settle: '20ms' }, { do: { command } });
    writeFiles(folder, { 'a.txt': 'a' });
    await until(async () => (await engine.row('watch')).running);
    for (const name of ['b.txt', 'c.txt', 'd.txt'])
      await sleep(80).then(() => writeFiles(folder, { [name]: name }));
    await sleep(200);
    open();
    await engine.finished('watch', 2);
    assert.deepEqual(await allTold(engine, folder), ['+a.txt', '+b.txt +c.txt +d.txt']);
  });

  it('gives each file its own run, also past a full queue', async () => {
    const { folder, engine } = await start({}, { per_file: true }, { queue: { max_waiting: 2 } });
    const names = ['a', 'b', 'c', 'd', 'e', 'f', 'g'];
    writeFiles(folder, Object.fromEntries(names.map((name) => [name, name])));
    const runs = await engine.finished('watch', names.length);
    const files = await Promise.all(runs.map(async ({ id }) => (await engine.api.getRun(id)).event.file));
    assert.deepEqual(
      files,
      names.map((name) => ({ path: join(folder, name), name })),
    );
    await assert.rejects(engine.run('watch'), /once for each file/);
  });

  it('gives a command every path of a burst, in one run', async () => {
    const { folder, engine } = await start(
      {},
      { settle: 'balanced' },
      { do: { command: node('console.log(process.argv.length - 1)', '{{folder.changed_paths}}') } },
    );
    writeFiles(folder, Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`file ${index}`, 'x'])));
    assert.equal((await engine.finished('watch'))[0].result, '200');
  });

  it('reports a missing folder, never as mass deletion, and resumes when it is back', async () => {
    const { folder, engine } = await start({ 'a.txt': 'a', 'b.txt': 'b' });
    const away = join(tempFolder(), 'away');
    renameSync(folder, away);
    await until(async () => /is missing/.test((await engine.row('watch')).problem));
    writeFiles(away, { 'c.txt': 'c' });
    renameSync(away, folder);
    await engine.finished('watch');
    assert.equal((await engine.row('watch')).problem, null);
    assert.deepEqual(await allTold(engine, folder), ['+c.txt']);
  });

  it('waits for a folder that is not there yet, and follows a link to it', async () => {
    const link = join(tempFolder(), 'link');
    const engine = await startEngine({ automations: { watch: watching(link) } });
    assert.match((await engine.row('watch')).problem, /is missing/);
    symlinkSync(tempFolder(), link, 'junction');
    assert.deepEqual(await allTold(engine, link), []);
  });

  it('reports a folder that it may not read', async function () {
    if (process.platform === 'win32' || process.getuid() === 0) return this.skip();
    const { folder, engine } = await start({ 'a.txt': 'a' });
    chmodSync(folder, 0);
    await until(async () => /can't be read/.test((await engine.row('watch')).problem));
    chmodSync(folder, 0o700);
    assert.deepEqual(await allTold(engine, folder), []);
  });

  it('reports a drive that is unmounted', async function () {
    const [drive, folder] = [tempFolder(), tempFolder()];
    const system = (...command) => spawnSync(command[0], command.slice(1)).status === 0;
    if (process.platform !== 'linux' || !system('mount', '-t', 'tmpfs', 'none', drive)) return this.skip();
    afterTest(() => [folder, drive].map((path) => system('umount', '-l', path)));
    writeFiles(drive, { 'a.txt': 'a' });
    system('mount', '--bind', drive, folder);
    assert.notEqual(statSync(folder).dev, statSync(join(folder, '..')).dev);
    const engine = await startEngine({ automations: { watch: watching(folder) } });
    system('umount', '-l', folder);
    await until(async () => /is not mounted/.test((await engine.row('watch')).problem));
    const second = await engine.restart();
    assert.match((await second.row('watch')).problem, /is not mounted/);
    system('mount', '--bind', drive, folder);
    assert.deepEqual(await allTold(second, folder), []);
  });
});

describe('A loop through files', () => {
  const appendingTo = (file) => ({ do: { command: node('fs.appendFileSync(process.argv[1], "x")', file) } });

  /** Time passes only while no command runs, as a quick command takes none to speak of. */
  async function untilHeld(engine, time) {
    return until(async () => {
      const [waiting] = await engine.api.history({ statuses: ['queued'], limit: 1 });
      if (waiting?.detail?.startsWith('Slowed')) time.jumpTo(time.now() + 3 * 60_000);
      if (engine.engine.idle) await time.pass(waiting ? 1000 : 50);
      return (await engine.api.list()).find(({ status }) => status?.startsWith('Held as a loop'));
    }, 35_000);
  }

  it('is held and announced once when an automation rewrites its own input, until an outside change', async () => {
    const time = fakeTime();
    const folder = tempFolder();
    const engine = await startEngine({
      time,
      automations: { watch: watching(folder, {}, appendingTo(join(folder, 'a'))) },
    });
    const { notices } = await engine.openWindow();
    writeFiles(folder, { a: '' });
    await untilHeld(engine, time);
    assert.equal(readFileSync(join(folder, 'a'), 'utf8'), 'xxxxxx');
    await time.pass(10_000);
    await until(() => notices.length > 0);
    assert.deepEqual(
      notices.map(({ text }) => /Held as a loop/.test(text)),
      [true],
    );
    writeFiles(folder, { b: '' });
    await until(async () => (await time.pass(100)) && readFileSync(join(folder, 'a'), 'utf8').length > 6);
  });

  it("is held when two automations write into each other's folders, until Run Now", async () => {
    const time = fakeTime();
    const root = tempFolder();
    const [left, right] = ['left', 'right'].map((name) => join(root, name));
    for (const folder of [left, right]) mkdirSync(folder);
    const automations = {
      left: watching(left, {}, appendingTo(join(right, 'a'))),
      right: watching(right, {}, appendingTo(join(left, 'a'))),
    };
    const engine = await startEngine({ time, automations });
    writeFiles(left, { a: '' });
    assert.equal((await untilHeld(engine, time)).id, 'left');
    const held = (await engine.history('left')).at(-1);
    assert.deepEqual(
      [(await engine.run('left')).id, readFileSync(join(right, 'a'), 'utf8').length],
      [held.id, 7],
    );
  });
});
