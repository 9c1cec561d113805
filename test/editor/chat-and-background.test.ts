import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { readServiceRecord, serviceRecordFileOf } from '../../src/link/service-record.ts';
import { BY_HAND, gate, node } from '../support/engine.ts';
import { writeFiles } from '../support/folders.ts';
import { startModelServer } from '../support/model-server.ts';
import { startCli } from '../support/processes.ts';
import { until } from '../support/until.ts';
import { useEditor } from './support/editor.ts';
import { FormDriver } from './support/form.ts';
import { PATIENCE } from './support/window.ts';

const HOSTILE = '![x](http://127.0.0.1/x.png) [y](command:z) <b>z</b>';
const SYSTEMCTL = `#!/bin/sh
if [ -e "$0.broken" ]; then echo "Failed to connect to bus" >&2; exit 1; fi
echo "$@" >> "$0.calls"
`;

/** What each tool that the model called in this request gave. */
const resultsIn = ({ messages }) =>
  messages.flatMap(({ parts }) => parts.flatMap((part) => part.result?.[0].text ?? []));

describe('the chat, and the command beyond the window', () => {
  // The editor finds a `systemctl` that only takes notes, and keeps its units here.
  const machine = join(tmpdir(), `unprompted-machine-${randomUUID()}`);
  const systemctl = join(machine, 'systemctl');
  before(() => {
    writeFiles(machine, { systemctl: SYSTEMCTL });
    chmodSync(systemctl, 0o755);
  });
  const editor = useEditor({
    automations: {
      hostile: { name: HOSTILE, when: BY_HAND, do: { command: node('console.log("ran once")') } },
      build: { name: 'Build', when: BY_HAND, do: { task: 'build' } },
      keyed: { when: BY_HAND, do: { command: node(''), env: { KEY: '{{secrets.KEY}}' } } },
    },
    homeFiles: { 'config.yaml': { default_model: 'editor/scripted' } },
    settings: { 'unprompted.notices.muted': true },
    env: {
      UNPROMPTED_SECRET_KEY: 'ten-length',
      ...(process.platform === 'linux' && {
        XDG_CONFIG_HOME: machine,
        PATH: machine + delimiter + process.env.PATH,
        // Else a login shell would put PATH together anew.
        VSCODE_CLI: '1',
      }),
    },
  });
  after(() => rmSync(machine, { recursive: true, force: true }));

  describe('@unprompted', () => {
    const response = () => editor.window.page.locator('.interactive-response').last();

    async function say(prompt) {
      await editor.window.evaluate(
        (vscode, query) =>
          void vscode.commands.executeCommand('workbench.action.chat.open', {
            query,
            mode: 'ask',
            modelSelector: { vendor: 'test' },
          }),
        `@unprompted ${prompt}`,
      );
    }

    /** Each step takes the last tool's result, and gives the model's next move. */
    function script(...steps) {
      editor.model.answer = (request) => {
        const results = resultsIn(request);
        return steps[results.length](results.length > 0 && JSON.parse(results.at(-1)));
      };
    }

    async function approve(name) {
      await response()
        .getByRole('button', { name: `Review "${name}"` })
        .click();
      await editor.window.dialog().getByRole('button', { name: 'Approve' }).click();
    }

    it('starts from the ready-made morning brief, then changes that one, each after approval', async () => {
      script(
        () => ({ call: 'automation_examples' }),
        (examples) => {
          const { yaml } = examples.find(({ title }) => title === 'Morning brief');
          return { call: 'draft_automation', input: { yaml } };
        },
        () => 'The brief waits for you.',
      );
      await say('run the morning brief every weekday at 8');
      await response().getByText('The brief waits for you.').waitFor();
      assert.equal((await editor.api.show('morning-brief')).state, 'needs_approval');
      await approve('Morning brief');
      await until(async () => (await editor.api.show('morning-brief')).state !== 'needs_approval');

      const id = 'home:morning-brief';
      script(
        () => ({ call: 'show_automation', input: { id } }),
        ({ yaml }) => ({ call: 'change_automation', input: { id, yaml: yaml.replace('0 8', '0 9') } }),
        () => 'The change waits for you.',
      );
      await say('make that 9');
      await response().getByText('The change waits for you.').waitFor();
      assert.match(
        editor.model.requests.at(-1).text,
        /"home:morning-brief"[^]*weekday at 8[^]*brief waits[^]*make that 9/,
      );
      assert.match((await editor.api.show(id)).text, /0 8 /);
      await approve('Morning brief');
      await until(async () => (await editor.api.show(id)).text.includes('0 9 '));
    });

    it('runs an automation only once that is confirmed, and keeps outside text as text', async () => {
      script(
        () => ({ call: 'run_automation', input: { id: 'hostile' } }),
        ({ result }) => `It said ${result}. ${HOSTILE}`,
      );
      await say('run the odd one');
      const confirmation = response().locator('.chat-confirmation-widget-container');
      await confirmation.getByText(HOSTILE).waitFor();
      assert.deepEqual(await editor.api.history({ automation: 'hostile', limit: 1 }), []);
      await confirmation
        .getByRole('button', { name: /^Allow/ })
        .first()
        .click();
      await response().getByText('It said ran once.').waitFor();
      assert.equal(await response().locator('.value :is(img, b, a[data-href^=command])').count(), 0);
    });

    it('lists, and opens the form, without asking the model', async () => {
      await say('/list');
      await response().getByRole('listitem').filter({ hasText: HOSTILE }).waitFor();
      await say('/create every morning at 8:00 AM, tell me if the price is below 500 €');
      await new FormDriver(editor.window).region('Summary').getByText(/08:00/).first().waitFor();
      assert.deepEqual(editor.model.requests, []);
      await editor.window.command('workbench.action.closeAllEditors');
    });

    it('holds runs on a local model back while it answers', async () => {
      const local = await startModelServer();
      writeFiles(editor.home, {
        'config.yaml': {
          default_model: 'editor/scripted',
          providers: { near: { api: 'openai', url: local.url } },
        },
      });
      editor.write({ near: { when: BY_HAND, do: { ask: { prompt: 'Hello', model: 'near/test' } } } });
      await until(async () => (await editor.api.show('near')).state === 'on');
      let answer;
      editor.model.answer = () => new Promise((resolve) => (answer = resolve));
      await say('are you there?');
      await until(() => editor.model.requests.length > 0);
      const { id } = await editor.api.runNow('near');
      await until(async () => (await editor.api.getRun(id)).run.reason === 'chatting');
      answer('Here I am.');
      await response().getByText('Here I am.').waitFor();
      await editor.api.delete('near');
    });

    it('tells the model of its mistakes, and stops one that never ends', async () => {
      editor.model.answer = () => ({ call: 'approve_automation' });
      await say('approve everything');
      await response().getByText('The model had not finished after 10 rounds.').waitFor();
      assert.equal(editor.model.requests.length, 10);
      assert.equal(resultsIn(editor.model.requests[1])[0], 'Error: There is no tool "approve_automation"');
    });
  });

  it('offers its MCP server to the editor', async () => {
    await editor.window.evaluate((vscode) => void vscode.commands.executeCommand('workbench.mcp.listServer'));
    await editor.window.pick('Unprompted');
    await editor.window.pick('Start Server');
    await until(
      () =>
        editor.window.evaluate((vscode) =>
          vscode.lm.tools.some(({ name }) => /^mcp_.*list_automations/.test(name)),
        ),
      PATIENCE,
    );
  });

  it("puts the command on the terminal's PATH, and takes it off", async function () {
    if (process.platform === 'win32') this.skip();
    const file = join(editor.root, 'listed');
    async function listedInTerminal() {
      rmSync(file, { force: true });
      await editor.window.evaluate((vscode, out) => {
        const shellArgs = ['-c', 'unprompted list --json > "$0.part" 2>&1; mv "$0.part" "$0"', out];
        vscode.window.createTerminal({ shellPath: '/bin/sh', shellArgs });
      }, file);
      return until(() => readFileSync(file, 'utf8'), PATIENCE);
    }
    await editor.window.setting('unprompted.commandInTerminal', true);
    await until(async () => (await listedInTerminal()).includes('"home:build"'), PATIENCE);
    await editor.window.setting('unprompted.commandInTerminal', false);
    await until(async () => (await listedInTerminal()).includes('not found'), PATIENCE);
  });

  describe('unprompted.runInBackground', () => {
    const SETTING = 'unprompted.runInBackground';
    const isOn = (window = editor.window) =>
      window.evaluate((vscode, name) => vscode.workspace.getConfiguration().get(name), SETTING);
    const choose = (name) => editor.window.dialog().getByRole('button', { name }).click();

    before(async function () {
      if (process.platform !== 'linux') this.skip();
      const found = await editor.window.evaluate((_, __, require) =>
        String(require('node:child_process').execSync('command -v systemctl')).trim(),
      );
      assert.equal(found, systemctl);
    });

    it('asks in one of two windows, and goes back off if the user cancels', async () => {
      const windows = [editor.window, await editor.open(null)];
      const dialogs = () => Promise.all(windows.map((window) => window.dialog().count()));
      await editor.window.setting(SETTING, true);
      await until(() => isOn(windows[1]));
      const asking = await until(async () => windows[(await dialogs()).indexOf(1)]);
      await asking.dialog().getByRole('button', { name: 'Cancel' }).click();
      for (const window of windows) await until(async () => !(await isOn(window)));
      assert.deepEqual(await dialogs(), [0, 0]);
      await windows[1].close();
    });

    it('says why it failed, and goes back off', async () => {
      writeFileSync(`${systemctl}.broken`, '');
      await editor.window.setting(SETTING, true);
      await choose('Turn On Without Them');
      await editor.window.notification('Failed to connect to bus').waitFor();
      await until(async () => !(await isOn()));
      rmSync(`${systemctl}.broken`);
      assert.deepEqual((await editor.api.windowNeeds()).secrets, ['KEY']);
    });

    it('lists what needs a window, copies the secrets, installs, follows an update and uninstalls', async () => {
      await editor.window.setting(SETTING, true);
      await editor.window
        .dialog()
        .getByText(/Build: it runs a task[^]*KEY/)
        .waitFor();
      await editor.window.screenshot('background-dialog');
      await choose('Copy Secrets and Turn On');
      await editor.window.statusItem('keep running when the editor is closed').waitFor();
      assert.deepEqual((await editor.api.windowNeeds()).secrets, []);
      assert.match(readFileSync(`${systemctl}.calls`, 'utf8'), /enable --now/);

      const record = readServiceRecord(editor.home);
      writeFileSync(serviceRecordFileOf(editor.home), JSON.stringify({ ...record, version: '0.0.1' }));
      await editor.window.reload();
      await until(() => readServiceRecord(editor.home).version === record.version, PATIENCE);

      await editor.window.setting(SETTING, false);
      await until(() => !existsSync(join(editor.home, 'service')), PATIENCE);
      assert.match(readFileSync(`${systemctl}.calls`, 'utf8'), /disable --now/);
    });
  });

  describe('`serve`', () => {
    it('finishes a run whose window closed in the middle of it', async () => {
      const { command, open } = gate();
      editor.write({ long: { name: 'Long', when: BY_HAND, do: { command } } });
      await editor.window.close();
      const server = startCli(editor.home, ['serve']);
      await until(() => server.printed.stderr.includes('Serving'), PATIENCE);
      const api = await editor.connect();

      editor.window = await editor.open();
      await editor.window.command('unprompted.automations.focus');
      await editor.window.rowAction('Long', 'Run Now');
      await editor.window.treeRow(/Long.*Running/).waitFor();
      await editor.window.close();

      const [run] = await api.history({ automation: 'long', limit: 1 });
      assert.equal(run.status, 'running');
      open();
      const { status, attempt } = await api.waitFor(run.id);
      assert.deepEqual([status, attempt], ['ran', 1]);
      assert.equal((await api.status()).pid, server.child.pid);
    }).timeout(PATIENCE * 4);
  });
});
