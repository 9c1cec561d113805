import assert from 'node:assert/strict';
import {
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
  chmodSync,
} from 'node:fs';
import { join } from 'node:path';
import { holdsCredentials } from '../../../src/engine/tools/credentials.ts';
import { outcomesOf, startAgent } from '../../support/agent.ts';
import { tempFolder } from '../../support/folders.ts';
import { pdfOf } from '../../support/sample-files.ts';
import { until } from '../../support/until.ts';

const agent = { tools: ['write_file', 'edit_file', 'move_file', 'delete_file'] };
const read = (path) => ['read_file', { path }];
const write = (path, content = 'x') => ['write_file', { path, content }];
const move = (from, to) => ['move_file', { from, to }];
const textsIn = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true })
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name.replaceAll('\\', '/'), readFileSync(join(folder, name), 'utf8')]),
  );

describe('File tools', () => {
  it('reads, lists and searches', async () => {
    const files = {
      'a (1).md': 'One\nTwo Needle\n',
      'sub/b.md': 'needle',
      'long.txt': `${'x'.repeat(50_000)}END`,
      'node_modules/c.md': 'needle',
      'c.bin': Buffer.from([1, 0, 2]),
    };
    const { call } = await startAgent({ files });
    const [flat, deep, search, start, rest, binary] = await call(
      ['list_files', { glob: '*(1).md' }],
      ['list_files', { glob: '**/*.MD' }],
      ['search_files', { query: 'NEEDLE' }],
      read('long.txt'),
      ['read_file', { path: 'long.txt', offset: 39_800 }],
      read('c.bin'),
    );
    assert.match(flat.output, /^a \(1\)\.md\t15 B\t\S+$/);
    assert.deepEqual(deep.output.match(/^[^\t]+/gm), ['a (1).md', 'sub/b.md']);
    assert.equal(search.output, 'a (1).md:2: Two Needle\nsub/b.md:1: needle');
    assert.match(start.output, /use offset 39800\)$/);
    assert.match(rest.output, /xEND$/);
    assert.match(binary.output, /is not text/);
  });

  it('searches many files in order, also those in UTF-16, and stops at 100 lines', async () => {
    const names = Array.from({ length: 150 }, (_, index) => `many/${100 + index}.txt`);
    const files = {
      ...Object.fromEntries(names.map((name) => [name, 'needle'])),
      'wide.txt': Buffer.from('\uFEFFGrüße', 'utf16le'),
    };
    const { call } = await startAgent({ files });
    const [many, wide] = await call(
      ['search_files', { query: 'needle' }],
      ['search_files', { query: 'GRÜ' }],
    );
    assert.deepEqual(many.output.match(/^many[^:]+/gm), names.slice(0, 100));
    assert.match(many.output, /It stopped here/);
    assert.equal(wide.output, 'wide.txt:1: Grüße');
  });

  it('reads a PDF, and says so if it is damaged', async () => {
    const { call } = await startAgent({
      files: { 'a.pdf': pdfOf('Invoice 77'), 'b.pdf': '%PDF-1.4 nothing' },
    });
    const [sound, damaged] = await call(read('a.pdf'), read('b.pdf'));
    assert.equal(sound.output, 'Invoice 77');
    assert.match(damaged.output, /a PDF that can't be read/);
  });

  it('lists what changed with diffs, and Undo restores all of it', async () => {
    const files = { 'a.txt': '\uFEFFone\r\ntwo\r\n', 'b.txt': 'b', 'c.txt': 'c', 'dir/d.txt': 'd' };
    const { engine, cwd, call } = await startAgent({ files, agent });
    chmodSync(join(cwd, 'c.txt'), 0o755);
    const { mode } = statSync(join(cwd, 'c.txt'));
    const { run } = await call(
      ['edit_file', { path: 'a.txt', old_text: 'one\ntwo', new_text: '$&\n2' }],
      write('new/n.txt', 'first'),
      write('new/n.txt', 'second\n'),
      move('b.txt', 'sorted/b.txt'),
      write('b.txt', 'another'),
      ['delete_file', { path: 'c.txt' }],
      move('dir', 'moved'),
    );
    assert.deepEqual(textsIn(cwd), {
      'a.txt': '\uFEFF$&\r\n2\r\n',
      'b.txt': 'another',
      'new/n.txt': 'second\n',
      'sorted/b.txt': 'b',
      'moved/d.txt': 'd',
    });
    const { api } = await engine.restart();
    const changes = await api.changedFiles(run.id);
    assert.deepEqual(
      changes.map(({ change }) => change),
      ['changed', 'added', 'moved', 'added', 'deleted', 'moved'],
    );
    assert.match(changes[1].diff, /^--- .*\n\+\+\+ .*\n@@.*\n\+second\n$/);
    assert.deepEqual((await api.undo(run.id)).kept, []);
    assert.deepEqual(textsIn(cwd), files);
    assert.deepEqual(readdirSync(cwd).toSorted(), ['a.txt', 'b.txt', 'c.txt', 'dir']);
    assert.equal(statSync(join(cwd, 'c.txt')).mode, mode);
    assert.ok((await api.changedFiles(run.id)).every(({ undone }) => undone));
    assert.deepEqual(await api.undo(run.id), { restored: [], kept: [] });
  });

  it("does not set a folder's automation off again by Undo", async () => {
    const cwd = tempFolder({ 'a.txt': 'a', 'b.txt': 'b', 'c.txt': 'c', 'dir/d.txt': 'd' });
    const when = { folder: { path: cwd, recursive: true, settle: 'fast' } };
    const { model, engine, call } = await startAgent({ cwd, agent, more: { when } });
    const { run } = await call(
      write('a.txt'),
      write('new.txt'),
      move('b.txt', 'sorted/b.txt'),
      ['delete_file', { path: 'c.txt' }],
      move('dir', 'moved'),
    );
    model.script = 'Done';
    const changesSeen = async () => {
      const passes = (await engine.history('a')).slice(1);
      const details = await Promise.all(passes.map(({ id }) => engine.api.getRun(id)));
      return details.flatMap(({ event: { folder } }) => [...folder.changed_paths, ...folder.removed_paths]);
    };
    await until(async () => (await changesSeen()).length === 7);
    await engine.api.undo(run.id);
    writeFileSync(join(cwd, 'later.txt'), '');
    await until(async () => (await changesSeen()).includes(join(cwd, 'later.txt')));
    assert.deepEqual((await changesSeen()).slice(7), [join(cwd, 'later.txt')]);
  });

  it('leaves alone, on Undo, what the user has changed since', async () => {
    const { engine, cwd, call } = await startAgent({ files: { a: 'a', b: 'b', c: 'c' }, agent });
    const { run } = await call(write('a'), ['delete_file', { path: 'b' }], move('c', 'd'), write('e'));
    for (const name of ['a', 'b', 'c', 'e']) writeFileSync(join(cwd, name), 'mine');
    assert.equal((await engine.api.undo(run.id)).kept.length, 4);
    assert.deepEqual(textsIn(cwd), { a: 'mine', b: 'mine', c: 'mine', d: 'c', e: 'mine' });
  });

  it('never writes in .git or .vscode, moves onto a file, or brings credentials out', async () => {
    const key = `-----BEGIN OPENSSH PRIVATE KEY-----\n${'A'.repeat(64)}`;
    const files = {
      a: 'a',
      b: 'b',
      '.git/HEAD': 'x',
      '.config/gh/hosts.yml': 'x',
      deploy: key,
      'conf.txt': 'k=sesame-1',
    };
    const { cwd, call } = await startAgent({ files, agent, env: { UNPROMPTED_SECRET_K: 'sesame-1' } });
    const calls = [
      write('.git/hooks/pre-commit'),
      write('sub/.VSCode/tasks.json'),
      write('.env.local'),
      write('../out'),
      write('conf.txt'),
      move('a', 'b'),
      move('a', '.vscode/a'),
      move('.config', 'plain'),
      move('.', 'x'),
      read('deploy'),
      ['delete_file', { path: '.git/HEAD' }],
    ];
    assert.deepEqual(
      outcomesOf(await call(...calls)),
      calls.map(() => 'refused'),
    );
    assert.deepEqual(textsIn(cwd), files);
  });

  it('follows no link out, and reaches `folders`', async function () {
    if (process.platform === 'win32') this.skip(); // Making links there needs a privilege.
    const [outside, extra] = [tempFolder({ 'a.txt': 'a' }), tempFolder({ 'b.txt': 'b' })];
    const { cwd, call } = await startAgent({
      files: { '.env': 'x', own: 'x' },
      agent: { ...agent, folders: extra },
    });
    const links = {
      out: outside,
      broken: join(outside, 'new'),
      plain: join(cwd, '.env'),
      near: join(cwd, 'own'),
    };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(cwd, name));
    const results = await call(
      read('out/a.txt'),
      write('out/deep/new'),
      write('broken'),
      read('plain'),
      ['delete_file', { path: 'near' }],
      read(join(extra, 'b.txt')),
    );
    assert.deepEqual(outcomesOf(results), [...Array(5).fill('refused'), 'done']);
    assert.deepEqual(readdirSync(outside), ['a.txt']);
  });

  it("reaches the automation's own work folder, and no other part of the home", async () => {
    const top = tempFolder();
    const home = join(top, 'home');
    const { call } = await startAgent({ home, cwd: null, agent: { ...agent, folders: top } });
    const results = await call(
      write('mine'),
      read('../../config.yaml'),
      write('../b/theirs'),
      ['list_files', { path: top, glob: '**' }],
      move(home, join(top, 'x')),
    );
    assert.deepEqual(outcomesOf(results), ['done', 'refused', 'refused', 'done', 'refused']);
    assert.equal(results[3].output, '(Nothing)');
    assert.ok(existsSync(join(home, 'work/a/mine')));
  });

  it('knows credential files by name, in any spelling', () => {
    const secret = [
      '/a/.ENV',
      'C:\\a\\.env. ',
      'C:\\a\\.env::$DATA',
      '/a/.env.production',
      '/a/prod.env',
      '/h/.ssh/config',
      '/a/tls.key',
      '/a/id_ed25519',
      '/a/.git/config',
      '/a/.npmrc',
    ];
    const plain = [
      '/a/.env.example',
      '/a/environment.ts',
      '/a/id_rsa.pub',
      '/a/keys.md',
      '/a/src/credentials/index.ts',
      '/home/dev/notes.txt',
    ];
    assert.deepEqual([...secret, ...plain].filter(holdsCredentials), secret);
  });
});
