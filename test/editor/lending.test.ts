import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Host } from '../../src/link/owner/host.ts';
import { BY_HAND, node } from '../support/engine.ts';
import { writeFiles } from '../support/folders.ts';
import { until } from '../support/until.ts';
import { useEditor } from './support/editor.ts';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

const task = (label, code, more = {}) => ({
  label,
  type: 'process',
  command: process.execPath,
  args: ['-e', code],
  problemMatcher: [],
  ...more,
});
const tasksFile = (...tasks) => JSON.stringify({ version: '2.0.0', tasks });
const mark = (name) => task(name, `fs.appendFileSync('${name}.txt', 'x')`);

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe('what a window lends the engine', () => {
  // The engine is in this process, where what the window tells it can be seen.
  let host;
  after(() => host?.close());
  const editor = useEditor({
    async prepare({ home }) {
      host = await Host.tryStart({ home, owner: 'server' });
      // Unbuilt code has the lowest version, so it would hand over to the window.
      clearInterval(host.handoverCheck);
    },
    models: [{}, { id: 'plain', family: 'plain-family', capabilities: {} }],
    files: {
      'one/.vscode/tasks.json': tasksFile(
        mark('build'),
        mark('first'),
        mark('second'),
        { type: 'npm', script: 'tuned', problemMatcher: [] },
        task('broken', 'process.exit(3)'),
        task(
          'gated',
          "fs.appendFileSync('pids.txt', process.pid + ' '); setInterval(() => fs.existsSync('go') && process.exit(), 20)",
        ),
        { label: 'both', dependsOn: ['first', 'second'], dependsOrder: 'sequence', problemMatcher: [] },
        { label: 'around gated', dependsOn: 'gated', problemMatcher: [] },
        { label: 'misspelt', dependsOn: ['first', 'secnod'], problemMatcher: [] },
        { label: 'only broken', dependsOn: ['broken'], problemMatcher: [] },
        { ...mark('after broken'), dependsOn: ['broken'] },
      ),
      'one/package.json': JSON.stringify({
        scripts: { tuned: 'node -v', hello: "node -e \"fs.writeFileSync('npm.txt','')\"" },
      }),
      'one/notes.txt': 'The key is under the mat.',
      'one/pixel.png': Buffer.from(PIXEL, 'base64'),
      'two/.vscode/tasks.json': tasksFile(mark('build')),
      'three/.vscode/automations/late.yaml': { when: BY_HAND, do: { command: 'git status' } },
      'all.code-workspace': JSON.stringify({ folders: [{ path: 'one' }, { path: 'two' }] }),
    },
    opens: 'all.code-workspace',
  });
  before(async function () {
    this.timeout(120_000);
    await until(() => host.engine.services.windows.find(), 100_000);
    await host.engine.services.catalog.refresh();
  });
  const path = (name) => join(editor.workspace, name);
  const pids = () => readFileSync(path('one/pids.txt'), 'utf8').trim().split(' ').map(Number);
  let count = 0;

  /** Saves an automation with this action, in the home unless a workspace folder is named, and starts it. */
  async function start(action, folder = undefined) {
    const text = JSON.stringify({ when: BY_HAND, do: action, notify: 'never', retry: { attempts: 1 } });
    const { key } = await editor.api.save({ scope: folder ? path(folder) : 'home', id: `a${count++}`, text });
    return editor.api.runNow(key);
  }
  const run = async (action, folder = undefined) => editor.api.waitFor((await start(action, folder)).id);

  describe('models', () => {
    const ask = (more = {}) => ({ ask: { prompt: 'What is new?', model: 'editor/scripted', ...more } });

    it('lists them with what they can do', async () => {
      const listed = await until(async () => {
        const models = (await editor.api.listModels()).filter(({ id }) => id.startsWith('editor/'));
        return models.length > 0 && models;
      });
      assert.deepEqual(
        listed.map(({ id, tools, images }) => [id, tools, images]),
        [
          ['editor/scripted', true, true],
          ['editor/plain', false, false],
        ],
      );
    });

    it('asks one by its id, its family, or its vendor and family', async () => {
      editor.model.answer = ({ model }) => ['Answered by ', model];
      for (const model of ['editor/plain', 'editor/plain-family', 'editor/test/plain-family']) {
        const { result, error } = await run(ask({ model }));
        assert.equal(result, 'Answered by plain', error);
      }
      assert.match(editor.model.requests[0].text, /What is new\?/);
    });

    it('sends an attached image', async () => {
      await run(ask({ attach: ['pixel.png'] }), 'one');
      const parts = editor.model.requests[0].messages.flatMap((message) => message.parts);
      assert.deepEqual(
        parts.filter(({ mimeType }) => mimeType),
        [{ mimeType: 'image/png', base64: PIXEL }],
      );
    });

    it("carries an agent's tool calls and their results", async () => {
      editor.model.answer = () =>
        editor.model.requests.length > 1
          ? 'Found it.'
          : [
              { call: 'read_file', callId: 'c1', input: { path: 'notes.txt' } },
              { call: 'list_files', callId: 'c2' },
            ];
      const { result, error } = await run(
        { agent: { instructions: 'Find it', model: 'editor/scripted' } },
        'one',
      );
      assert.equal(result, 'Found it.', error);
      const { tools, messages } = editor.model.requests[1];
      assert.ok(tools.some(({ name, inputSchema }) => name === 'read_file' && inputSchema.properties.path));
      assert.deepEqual(
        messages.slice(-2).map(({ role, parts }) => [role, ...parts.map(({ callId }) => callId)]),
        [
          ['assistant', 'c1', 'c2'],
          ['user', 'c1', 'c2'],
        ],
      );
      assert.match(messages.at(-1).parts[0].result[0].text, /under the mat/);
    });

    it('streams an answer as it comes, and Stop does not wait for its end', async () => {
      const entries = [];
      const api = await editor.connect({ entries: (_, more) => entries.push(...more) });
      let asked;
      editor.model.answer = (_, response) => new Promise(() => (asked = response));
      const { id } = await start(ask());
      await until(() => asked);
      await api.follow(id);
      await asked.say('So far');
      await until(() => entries.some(({ type, text }) => type === 'delta' && text === 'So far'));
      await api.stop(id);
      assert.equal((await api.waitFor(id)).status, 'stopped');
    });

    it('asks for consent when an automation is approved, once for each model', async () => {
      for (const id of ['needs-consent', 'has-consent']) {
        const text = JSON.stringify({ when: BY_HAND, do: ask() });
        const { key } = await editor.api.propose({ scope: 'home', id, text });
        await editor.window.command('unprompted.automations.focus');
        await editor.window.treeRow(id).waitFor();
        await Promise.all([
          editor.window.command('unprompted.review', key),
          editor.window.dialog().getByRole('button', { name: 'Approve' }).click(),
        ]);
        await until(() => editor.model.requests.length > 0);
      }
      assert.deepEqual(
        editor.model.requests.map(({ model }) => model),
        ['scripted'],
      );
    });

    it('says so when consent is refused or the quota is spent', async () => {
      for (const [code, expected] of [
        ['NoPermissions', /consent|allow|permi/i],
        ['Blocked', /quota|limit/i],
      ]) {
        editor.model.answer = () => Promise.reject(Object.assign(new Error('No'), { code }));
        const { status, error } = await run(ask());
        assert.equal(status, 'failed');
        assert.match(error, expected);
      }
    });
  });

  describe('tasks', () => {
    beforeEach(() => ['one/pids.txt', 'one/go'].forEach((name) => rmSync(path(name), { force: true })));

    it("runs the task of the automation's own folder", async () => {
      const { status, error } = await run({ task: 'build' }, 'two');
      assert.equal(status, 'ran', error);
      assert.deepEqual([existsSync(path('one/build.txt')), existsSync(path('two/build.txt'))], [false, true]);
    });

    it('refuses a label that is unknown, or that several folders have', async () => {
      assert.match((await run({ task: 'biuld' }, 'two')).error, /no task "biuld".*It has: build/);
      assert.match((await run({ task: 'build' })).error, /Several folders have a task "build"/);
    });

    it('fails with the exit code', async () => {
      const { status, error } = await run({ task: 'broken' });
      assert.equal(status, 'failed');
      assert.match(error, /\b3\b/);
    });

    it('runs a detected task, also one that tasks.json adjusts', async () => {
      const { status, error } = await run({ task: 'npm: hello' }, 'one');
      assert.equal(status, 'ran', error);
      assert.ok(existsSync(path('one/npm.txt')));
      assert.equal((await run({ task: 'npm: tuned' }, 'one')).error, null);
    });

    it('runs a task that is made of others', async () => {
      const { status, error } = await run({ task: 'both' });
      assert.equal(status, 'ran', error);
      assert.ok(existsSync(path('one/second.txt')));
    });

    it('fails when a task that it depends on does', async () => {
      for (const label of ['only broken', 'after broken']) {
        assert.match((await run({ task: label })).error, /code 3/, label);
      }
      assert.ok(!existsSync(path('one/after broken.txt')));
      assert.match((await run({ task: 'misspelt' })).error, /"secnod", which does not exist/);
    });

    it('takes turns at one task, with no question to the user', async () => {
      const runs = await Promise.all([start({ task: 'gated' }), start({ task: 'gated' })]);
      await until(() => pids()[0]);
      writeFiles(editor.workspace, { 'one/go': '' });
      for (const { id } of runs) assert.equal((await editor.api.waitFor(id)).status, 'ran');
      assert.equal(pids().length, 2);
    });

    it('ends the process on Stop, that of a dependency too', async () => {
      const { id } = await start({ task: 'around gated' });
      const pid = await until(() => pids()[0]);
      await editor.api.stop(id);
      assert.equal((await editor.api.waitFor(id)).status, 'stopped');
      await until(() => !isAlive(pid));
    });
  });

  describe('editor commands', () => {
    it('passes arguments, and gives the result', async () => {
      await editor.window.evaluate((vscode) => {
        vscode.commands.registerCommand('probe.echo', (word, uri) => ({ word, path: uri.fsPath }));
      });
      const args = ['hello', { $uri: path('one/notes.txt') }];
      const { result } = await run({ editor_command: { command: 'probe.echo', args } });
      assert.deepEqual(result, {
        word: 'hello',
        path: await editor.window.evaluate(
          (vscode, file) => vscode.Uri.file(file).fsPath,
          path('one/notes.txt'),
        ),
      });
    });

    it('names a command that does not exist', async () => {
      assert.match((await run({ editor_command: 'no.such' })).error, /no\.such.*not found/);
    });
  });

  describe('presence', () => {
    it('lends a secret, and its new value once it changes', async () => {
      const action = {
        command: node('console.log(process.env.KEY.length)'),
        env: { KEY: '{{secrets.KEY}}' },
      };
      const { window } = editor;
      for (const value of ['first-value', 'a-longer-second-value']) {
        await window.palette('Manage Secrets');
        await window.pick('Add a Secret');
        for (const [prompt, typed] of [
          ['Its name', 'KEY'],
          ['Its value', value],
        ]) {
          await window.page.getByText(prompt).first().waitFor();
          await window.input(typed);
        }
        await window.pick('secret storage');
        await until(async () => (await editor.api.listSecrets()).some(({ source }) => source === 'editor'));
        await until(async () => (await run(action)).result === String(value.length));
      }
    });

    it('passes on the proxy settings as they change', async () => {
      const proxy = () => host.engine.services.windows.all[0].presence.proxy;
      assert.equal(proxy(), undefined);
      await editor.window.setting('http.noProxy', ['localhost']);
      await editor.window.setting('http.proxy', 'http://127.0.0.1:9');
      assert.deepEqual(await until(proxy), { url: 'http://127.0.0.1:9', except: ['localhost'] });
      await editor.window.setting('http.proxy', '');
      await until(() => !proxy());
    });

    it('counts as absent while its workbench does not answer', async () => {
      const { page } = editor.window;
      const { windows } = host.engine.services;
      const devtools = await page.context().newCDPSession(page);
      await devtools.send('Debugger.enable');
      await Promise.all([
        new Promise((paused) => devtools.once('Debugger.paused', paused)),
        devtools.send('Debugger.pause'),
      ]);
      const found = await windows.find().finally(() => devtools.detach());
      assert.equal(found, undefined);
      await until(() => windows.find());
    });

    it('holds a folder that is added to the workspace, until it is removed', async () => {
      const isListed = async () => (await editor.api.list()).some(({ id }) => id === 'late');
      await editor.window.evaluate(
        (vscode, added) => vscode.workspace.updateWorkspaceFolders(2, 0, { uri: vscode.Uri.file(added) }),
        path('three'),
      );
      await until(isListed);
      await editor.window.evaluate((vscode) => vscode.workspace.updateWorkspaceFolders(2, 1));
      await until(async () => !(await isListed()));
    });
  });

  describe('when the engine goes', () => {
    it('ends the task that it had started', async () => {
      for (const name of ['one/pids.txt', 'one/go']) rmSync(path(name), { force: true });
      await start({ task: 'gated' });
      const pid = await until(() => pids()[0]);
      // As in a crash, the engine gets no chance to cancel.
      for (const channel of host.channels.keys()) channel.close();
      await until(() => !isAlive(pid));
    });
  });
});
