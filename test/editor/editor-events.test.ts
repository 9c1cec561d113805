import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join, relative } from 'node:path';
import { isOver } from '../../src/schema/run.ts';
import { writeFiles } from '../support/folders.ts';
import { until } from '../support/until.ts';
import { useEditor } from './support/editor.ts';

const EVENTS = ['file_saved', 'task_ended', 'git_commit', 'git_head_changed', 'errors_appeared'];
const CHECK = { label: 'check', type: 'process', command: process.execPath, args: ['-e', 'process.exit(4)'] };

describe('editor events', () => {
  const editor = useEditor({
    trusted: false,
    settings: { 'files.autoSave': 'off' },
    automations: Object.fromEntries(
      EVENTS.map((event) => [event, { when: { editor: { event, settle: '10ms' } }, notify: 'never' }]),
    ),
    files: {
      '.vscode/tasks.json': JSON.stringify({ version: '2.0.0', tasks: [CHECK] }),
      'a.txt': '',
      'b.txt': '',
    },
    prepare() {
      git('init', '-q', '-b', 'main');
      commit({ 'lock.txt': '1' });
      git('checkout', '-q', '-b', 'ahead');
      commit({ 'lock.txt': '2' });
      git('checkout', '-q', 'main');
    },
  });
  const seen = {};
  const names = (paths) => paths.map((path) => relative(editor.workspace, path));

  function git(...args) {
    const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'];
    const options = { cwd: editor.workspace, encoding: 'utf8' };
    return execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], options).trim();
  }

  function commit(files) {
    writeFiles(editor.workspace, files);
    git('add', ...Object.keys(files));
    git('commit', '-q', '-m', 'Change');
    return git('rev-parse', 'HEAD');
  }

  /** The values of the next run. Each is taken in turn, so an event too many fails the test that follows it. */
  async function next(automation) {
    const index = (seen[automation] = (seen[automation] ?? -1) + 1);
    const { id } = await until(async () =>
      (await editor.api.history({ automation, limit: 100 })).filter(isOver).toReversed().at(index),
    );
    return (await editor.api.getRun(id)).event.editor;
  }

  const edit = (name, save) =>
    editor.window.evaluate(
      async (vscode, options) => {
        const document = await vscode.workspace.openTextDocument(options.file);
        const shown = await vscode.window.showTextDocument(document);
        await shown.edit((text) => text.insert(new vscode.Position(0, 0), 'more\n'));
        if (options.save) await document.save();
      },
      { file: join(editor.workspace, name), save },
    );

  /** Each problem is a line, a message and perhaps a severity. */
  const report = (name, ...problems) =>
    editor.window.evaluate(
      (vscode, options) => {
        globalThis.problems ??= vscode.languages.createDiagnosticCollection();
        globalThis.problems.set(
          vscode.Uri.file(options.file),
          options.problems.map(
            ([line, ...rest]) => new vscode.Diagnostic(new vscode.Range(line, 0, line, 1), ...rest),
          ),
        );
      },
      { file: join(editor.workspace, name), problems },
    );

  // Git and tasks arrive only with trust, so this covers a window that gains it while open.
  before(async function () {
    this.timeout(120_000);
    await editor.window.trust();
    await until(
      () =>
        editor.window.evaluate(
          (vscode) =>
            vscode.extensions.getExtension('vscode.git').exports.getAPI(1).repositories[0].state.HEAD.commit,
        ),
      60_000,
    );
    editor.api = await editor.connect();
  });

  it('starts a run when a file is saved', async () => {
    await edit('a.txt', true);
    assert.deepEqual(names([(await next('file_saved')).path]), ['a.txt']);
  });

  it("starts a run when the user's task ends, with its exit code", async () => {
    await editor.window.evaluate(async (vscode) => {
      await vscode.tasks.executeTask((await vscode.tasks.fetchTasks()).find(({ name }) => name === 'check'));
    });
    const { task, exit_code } = await next('task_ended');
    assert.deepEqual([task, exit_code], ['check', 4]);
  });

  it('tells a pull from a commit, and lists the paths that each changed', async () => {
    const start = git('rev-parse', 'HEAD');
    git('merge', '-q', '--ff-only', 'ahead');
    const pulled = await next('git_head_changed');
    assert.deepEqual([pulled.old_head, pulled.new_head], [start, git('rev-parse', 'ahead')]);
    assert.deepEqual(names(pulled.changed_paths), ['lock.txt']);

    const head = commit({ 'naïve notes.txt': '' });
    for (const event of ['git_commit', 'git_head_changed']) {
      const { old_head, new_head, changed_paths } = await next(event);
      assert.deepEqual([old_head, new_head], [pulled.new_head, head]);
      assert.deepEqual(names(changed_paths), ['naïve notes.txt']);
    }
  });

  it('lists the paths that a checkout takes away', async () => {
    git('checkout', '-q', 'ahead');
    assert.deepEqual(names((await next('git_head_changed')).changed_paths), ['naïve notes.txt']);
  });

  it('reports new errors, but not warnings or errors that only moved', async () => {
    await report('a.txt', [0, 'Old error'], [1, 'A warning', 1]);
    assert.deepEqual(names((await next('errors_appeared')).errors), ['a.txt:1:1: Old error']);
    await report('a.txt');
    await report('a.txt', [5, 'Old error'], [7, 'New error']);
    assert.deepEqual(names((await next('errors_appeared')).errors), ['a.txt:8:1: New error']);
  });

  it('holds back errors in unsaved text until it is saved', async () => {
    await edit('b.txt', false);
    await report('b.txt', [0, 'Half typed']);
    await report('lock.txt', [0, 'Elsewhere']);
    assert.deepEqual(names((await next('errors_appeared')).errors), ['lock.txt:1:1: Elsewhere']);
    await edit('b.txt', true);
    assert.match((await next('errors_appeared')).errors.join(), /Half typed$/);
  });
});
