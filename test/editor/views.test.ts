import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { BY_HAND, node } from '../support/engine.ts';
import { writeFiles } from '../support/folders.ts';
import { until } from '../support/until.ts';
import { useEditor } from './support/editor.ts';

const HOSTILE = '[click](command:workbench.action.closeWindow) **bold** <b>x</b> $(bug) https://example.com';

const printing = (name, text, rest = {}) => ({
  name,
  when: BY_HAND,
  do: { command: node('console.log(process.argv[1])', text) },
  ...rest,
});

describe('the native views', () => {
  const editor = useEditor({ trusted: false, viewport: { width: 1280, height: 1000 } });
  let window, api;

  const tree = (name) => window.page.getByRole('tree', { name });
  const rowsIn = (view) => tree(view).getByRole('treeitem');
  const row = (text, view = 'Automations') => rowsIn(view).filter({ hasText: text }).first();
  const press = (place, name) => place.getByRole('button', { name, exact: true }).click();
  const expand = (text, view) => row(text, view).locator('.monaco-tl-twistie').click();
  const lastRun = async (id) => (await api.show(id)).last_run;
  const shownText = () => window.evaluate((vscode) => vscode.window.activeTextEditor?.document.getText());
  const clipboard = () => window.evaluate((vscode) => vscode.env.clipboard.readText());

  async function add(definitions) {
    editor.write(definitions);
    for (const [id, { name = id }] of Object.entries(definitions)) await row(name).waitFor();
  }

  /** The notice of this automation. What is left of an earlier test may share a notification with it. */
  async function notice(name) {
    const toast = window.notification(name);
    if (/\d notices/.test(await toast.innerText())) {
      await press(toast, 'Show All');
      await window.pick(name);
    }
    return window
      .notifications()
      .filter({ hasText: name, hasNotText: /\d notices/ })
      .first();
  }

  async function answer(prompt, text) {
    await window.page.locator('.quick-input-message').getByText(prompt).waitFor();
    await window.input(text);
  }

  before(async () => {
    ({ window, api } = editor);
    await window.command('unprompted.automations.focus');
  });

  afterEach(async () => {
    await window.page.keyboard.press('Escape');
    await window.page.mouse.move(0, 0);
    await window.command('workbench.action.revertAndCloseActiveEditor');
    await window.command('workbench.action.closeAllEditors');
    for (const { key } of await api.list()) await api.delete(key);
    await until(async () => (await rowsIn('Automations').count()) === 0);
    await window.command('notifications.clearAll');
  });

  it('explains the three parts while empty, and names the machine', async () => {
    const sidebar = window.page.locator('.part.sidebar');
    await sidebar.getByText('When you hear about it').waitFor();
    assert.deepEqual(await sidebar.locator('.monaco-button').allInnerTexts(), ['New Automation']);
    await sidebar.getByText(`on ${(await api.status()).computer}`).waitFor();
  });

  it('registers every command that it contributes', async () => {
    const missing = await window.evaluate(async (vscode) => {
      const known = await vscode.commands.getCommands();
      const { commands } = vscode.extensions.getExtension('unprompted.unprompted').packageJSON.contributes;
      return commands.map(({ command }) => command).filter((command) => !known.includes(command));
    });
    assert.deepEqual(missing, []);
  });

  it("runs a workspace's automation only after trust, and approval of the diff", async () => {
    const file = '.vscode/automations/project.yaml';
    await api.setSecret('DEPLOY_KEY', 'a-long-secret');
    const project = printing('Project', 'https://example.com/first');
    project.do.env = { KEY: '{{secrets.DEPLOY_KEY}}' };
    writeFiles(editor.workspace, { [file]: project });
    await row('Needs attention').waitFor();
    await window.command('unprompted.review', 'project');
    await window.notification('Trust this workspace').waitFor();
    await window.trust();
    await window.command('workbench.action.closeAllEditors');
    await window.command('unprompted.automations.focus');

    await press(window.notification('"Project" waits for your approval'), 'Review');
    assert.match(await window.dialog().innerText(), /Secrets: DEPLOY_KEY\s+Hosts: example\.com/);
    await window.page.locator('.monaco-diff-editor').getByText('example.com/first').waitFor();
    await assert.rejects(api.runNow('project'), /approval/);
    await press(window.dialog(), 'Approve');
    await until(async () => (await api.show('project')).state === 'on');

    writeFiles(editor.workspace, { [file]: printing('Project', 'second') });
    await window.rowAction('Needs approval', 'Review and Approve');
    await press(window.dialog(), 'Read It First');
    writeFiles(editor.workspace, { [file]: printing('Project', 'unseen') });
    await until(async () => (await api.show('project')).text.includes('unseen'));
    await press(window.notification('Approve "Project"?'), 'Approve');
    await window.notification('changed after it was shown').waitFor();
    assert.equal((await api.show('project')).state, 'needs_approval');
  });

  it('rejects and approves proposed changes', async () => {
    await add({ brief: printing('Brief', 'old') });
    const { text: replaces } = await api.show('brief');
    const text = stringify(printing('Brief', 'new'));
    for (const [choice, expected] of [
      ['Reject', replaces],
      ['Approve', text],
    ]) {
      await api.propose({ scope: 'home', id: 'brief', text, replaces });
      await window.rowAction('Change proposed', 'Review and Approve');
      await press(window.dialog(), choice);
      await row('Change proposed').waitFor({ state: 'detached' });
      assert.equal((await api.show('brief')).text, expected);
    }
  });

  // Before any other notice, since one that follows closely on another is held back for a while.
  it('shows no notice while muted, and offers Retry for a failure', async () => {
    await add({
      hushed: printing('Hushed', 'x', { notify: 'always' }),
      failing: { name: 'Failing', when: BY_HAND, do: { command: node('process.exit(3)') } },
    });
    await window.setting('unprompted.notices.muted', true);
    await api.runNow('hushed');
    await window.page
      .locator('.activitybar')
      .getByRole('tab', { name: /1 unread result/ })
      .waitFor();
    await window.setting('unprompted.notices.muted', undefined);
    await api.runNow('failing');
    await window.notification('Failing').waitFor();
    assert.equal(await window.notification('Hushed').count(), 0);
    await window.statusItem('1 failed').waitFor();
    await press(window.notification('Failing'), 'Retry');
    await until(async () => (await lastRun('failing')).cause === 'retry');
  });

  it('groups rows, and runs, pauses, stops and deletes from them', async () => {
    await add({
      greet: printing('Greet', 'hello there'),
      slow: {
        name: 'Slow',
        when: { run_failed: { automations: ['greet'] } },
        do: { command: node('setInterval(() => {}, 1000)') },
      },
    });
    const labels = await rowsIn('Automations').locator('.label-name').allInnerTexts();
    assert.deepEqual(labels, ['Schedules', 'Greet', 'Failure handlers', 'Slow']);
    assert.ok((await row('Greet').innerText()).includes((await api.show('greet')).sentence));
    await window.statusItem(/Greet .*299\d/).waitFor();

    await window.rowAction('Greet', 'Run Now');
    await expand('Greet');
    await row(/^Ran .*hello there/).click();
    await window.webview().getByText('hello there').first().waitFor();
    await window.command('unprompted.showOutput');
    await window.page
      .locator('.part.panel')
      .getByText(/Greet\s·\sRan\s·\shello\sthere/)
      .waitFor();
    await window.command('workbench.action.closePanel');

    await row('Greet').getByRole('checkbox').click();
    await row(/Greet.*Paused/).waitFor();
    await window.palette('Unprompted: Resume All');
    await until(async () => (await api.show('greet')).enabled);

    await window.palette('Unprompted: Run Now');
    await window.pick('Slow');
    await window.statusItem('Slow').waitFor();
    await row('Slow', 'Inbox').waitFor();
    await window.rowAction(/Slow.*Running/, 'Stop');
    await until(async () => (await lastRun('slow')).status === 'stopped');

    for (const choice of ['Cancel', 'Delete']) {
      const asked = window.command('unprompted.delete', 'home:greet');
      await press(window.dialog(), choice);
      await asked;
      assert.equal(existsSync(join(editor.home, 'automations/greet.yaml')), choice === 'Cancel');
    }
  });

  it('folds a big group into parts', async () => {
    const ids = Array.from({ length: 102 }, (_, n) => `n${100 + n}`);
    editor.write(Object.fromEntries(ids.map((id) => [id, { when: BY_HAND }])));
    await row(/^Schedules\s*102/).waitFor();
    await tree('Automations').press('End');
    await row(/n200 – n201.*2 more/).click();
    await until(async () => {
      await tree('Automations').press('End');
      return row(/^n201/).isVisible();
    });
  });

  it('says why a box stays clear when the file turns the automation off', async () => {
    await add({ off: printing('Dormant', 'x', { enabled: false }) });
    await row('Dormant').getByRole('checkbox').click();
    await window.notification('enabled: false').waitFor();
    await row('Dormant').getByRole('checkbox', { checked: false }).waitFor();
  });

  it('opens a broken file at its line, and checks it as it is typed', async () => {
    await add({ typo: 'when:\n  schedule: { every: 9d }\nnotfy: never\n' });
    await expand('Needs attention');
    await row(/^Line 3/).click();
    await until(() => window.evaluate((vscode) => vscode.window.activeTextEditor.selection.start.line === 2));
    const problems = () =>
      window.evaluate((vscode) =>
        vscode.languages
          .getDiagnostics(vscode.window.activeTextEditor.document.uri)
          .map(({ range, message }) => `${range.start.line}: ${message}`),
      );
    await until(async () => /^2: .*notify/.test(await problems()));
    await window.evaluate((vscode) =>
      vscode.window.activeTextEditor.edit((edit) => edit.insert(new vscode.Position(2, 3), 'i')),
    );
    await until(async () => (await problems()).length === 0);

    await window.command('workbench.action.files.save');
    const lenses = window.page.locator('.codelens-decoration');
    await lenses.getByText(/^Next: /).waitFor();
    await lenses.getByText('Open Form').waitFor();
    await lenses.getByText(/Run Now$/).click();
    assert.equal((await until(() => lastRun('typo'))).cause, 'manual');
  });

  it('shows a fault of config.yaml above the groups', async () => {
    writeFiles(editor.home, { 'config.yaml': '# mine\nqueus: {}\n' });
    await row('config.yaml').click();
    await window.page.locator('.squiggly-error').first().waitFor();
    assert.equal(await shownText(), '# mine\nqueus: {}\n');
    rmSync(join(editor.home, 'config.yaml'));
  });

  it('keeps hostile text as text in a tooltip and a notice, and counts it unread', async () => {
    await add({ hostile: printing(HOSTILE, HOSTILE, { notify: 'always' }) });
    await api.runNow('hostile');
    const toast = await notice('**bold**');
    await toast.waitFor();
    assert.equal(await toast.locator('.notification-list-item-message a').count(), 0);
    const tooltip = await window.tooltip(row('**bold**'), (shown) => ({
      text: shown.innerText.replaceAll(/\s/g, ' '),
      marks: shown.querySelectorAll('a, b, .codicon-bug').length,
    }));
    assert.ok(tooltip.text.includes(HOSTILE), tooltip.text);
    assert.equal(tooltip.marks, 0);

    await window.page
      .locator('.activitybar')
      .getByRole('tab', { name: /1 unread result/ })
      .waitFor();
    await row('**bold**', 'Inbox').hover();
    await press(row('**bold**', 'Inbox'), 'Mark as Read');
    await until(async () => (await api.status()).unread === 0);
  });

  it("shows a model's answer without its Markdown marks", async () => {
    await add({
      news: { name: 'News', when: BY_HAND, do: { ask: { prompt: 'Hi', model: 'editor/scripted' } } },
    });
    editor.model.answer = () => '## Today\n- All **quiet**';
    await api.runNow('news');
    await (await notice('News')).getByText('News: Today All quiet').waitFor();
    await row('Today All quiet', 'Inbox').waitFor();
  });

  it('groups a burst of notices', async () => {
    const ids = ['a', 'b', 'c', 'd'];
    await add(Object.fromEntries(ids.map((id) => [id, printing(`Burst ${id}`, id, { notify: 'always' })])));
    await Promise.all(ids.map((id) => api.runNow(id)));
    await press(window.notification(/\d notices.*Burst/), 'Show All');
    await window.pick('Burst');
    await window.notification(/Burst (\w): \1/).waitFor();
  });

  it('allows a refused tool from its notice', async () => {
    const agent = { instructions: 'Take a note.', model: 'editor/scripted' };
    await add({ scribe: { name: 'Scribe', when: BY_HAND, do: { agent }, notify: 'on_failure' } });
    const answers = [{ call: 'write_file', input: { path: 'note.txt', content: 'x' } }, 'I could not.'];
    editor.model.answer = () => answers.shift();
    await api.runNow('scribe');
    await press(await notice('Scribe'), 'Allow write_file');
    await until(async () => (await api.show('scribe')).text.includes('write_file'));
  });

  it("keeps a secret in the editor's storage or in the file, and never in both", async () => {
    const source = async () => (await api.listSecrets()).find(({ name }) => name === 'TOKEN')?.source;
    const file = () => readFileSync(join(editor.home, 'secrets.json'), 'utf8');
    await add({
      length: {
        when: BY_HAND,
        do: { command: node('console.log(process.env.T.length)'), env: { T: '{{secrets.TOKEN}}' } },
      },
    });
    await row('Needs attention').waitFor();
    await window.palette('Unprompted: Manage Secrets');
    await window.pick('Add a Secret');
    await answer('Its name', 'TOKEN');
    await answer('Its value', 'twelve-chars');
    await window.pick('secret storage');
    await until(async () => (await source()) === 'editor');
    assert.equal((await api.waitFor((await api.runNow('length')).id)).result, '12');
    assert.doesNotMatch(file(), /twelve/);

    await window.palette('Unprompted: Manage Secrets');
    await window.pick('TOKEN');
    await window.pick('Change Its Value');
    await answer('Its value', 'ten-chars!');
    await window.pick('Not encrypted');
    await until(async () => (await source()) === 'file');
    assert.equal((await api.waitFor((await api.runNow('length')).id)).result, '10');

    await window.palette('Unprompted: Manage Secrets');
    await window.pick('TOKEN');
    await window.pick('Remove It');
    await press(window.dialog(), 'Remove');
    await until(async () => (await source()) === undefined);
  });

  it('previews the arguments without running', async () => {
    await add({ dry: printing('Dry', 'two words') });
    await window.command('unprompted.preview', 'home:dry');
    assert.match(await shownText(), /would start a run[^]*^ +"two words"$/m);
    assert.deepEqual(await api.history({ automation: 'dry', limit: 1 }), []);
  });

  it('makes sound workflow and agent files, and asks for typed inputs', async () => {
    for (const [kind, name] of [
      ['Workflow', 'Write: "up"'],
      ['Agent', 'Scout'],
    ]) {
      await window.palette(`Unprompted: New ${kind}`);
      await window.pick('Yours alone');
      await answer('Name the', name);
      const made = await until(async () => (await api.library()).find((entry) => entry.name === name));
      assert.equal(made.problem, null);
    }
    writeFiles(editor.home, {
      'workflows/double.yaml': {
        inputs: { n: { type: 'integer', required: true }, unit: { default: 'kg' } },
        steps: [{ id: 'sum', command: node('console.log(process.argv[1] * 2)', '{{inputs.n}}') }],
        output: '{{steps.sum.result}} {{inputs.unit}}',
      },
    });
    await window.command('unprompted.library.focus');
    await window.rowAction('double', 'Run Workflow');
    await answer('n (integer)', 'many');
    await answer('Type a whole number', '21');
    await answer('unit (string, optional)', '');
    await expand('double', 'Workflows and Agents');
    await row(/^Ran .*42 kg/, 'Workflows and Agents').waitFor();
  });

  it("copies, tests and rotates a webhook's address and secret", async () => {
    const probe = createServer();
    await new Promise((listening) => probe.listen(0, '127.0.0.1', listening));
    writeFiles(editor.home, { 'config.yaml': { webhooks: { port: probe.address().port } } });
    const address = `:${probe.address().port}/`;
    await new Promise((closed) => probe.close(closed));
    await add({ hook: { name: 'Hook', when: { webhook: {} }, notify: 'never' } });
    await until(async () => (await api.show('hook')).url.includes(address));
    await row(/Hook.*Listening/).waitFor();
    const { url, secret, curl } = await api.webhookDetails('hook');
    for (const [what, expected] of Object.entries({ Url: url, Secret: secret, Curl: curl })) {
      await window.command(`unprompted.copyWebhook${what}`, 'home:hook');
      assert.equal(await clipboard(), expected);
    }
    await window.command('unprompted.sendTestDelivery', 'home:hook');
    await window.notification('answered with 202').waitFor();
    const rotated = window.command('unprompted.rotateWebhookUrl', 'home:hook');
    await press(window.dialog(), 'Rotate');
    await rotated;
    assert.notEqual(await clipboard(), url);
    assert.equal(await clipboard(), (await api.show('hook')).url);
  });

  it('exports to a file, and imports it after showing what that would do', async () => {
    const file = join(editor.root, 'exported.yaml');
    const choose = async (title) => {
      await window.page.locator('.quick-input-title').getByText(title, { exact: true }).waitFor();
      const box = window.page.locator('.quick-input-box input');
      // The dialog rewrites its box each time that it has listed a folder.
      const listed = (name) => window.quickPickRows().getByText(name, { exact: true });
      await listed('..').waitFor();
      await until(async () => {
        if ((await box.inputValue()) !== file) await box.fill(file);
        return (await listed('extensions').isVisible()) && (await box.inputValue()) === file;
      });
      await box.press('Enter');
    };
    await add({ moved: printing('Moved', 'hello') });
    const { text } = await api.show('moved');
    const exported = window.command('unprompted.export');
    await window.page.locator('.quick-input-list').getByText('Moved').waitFor();
    await window.page.keyboard.press('Enter');
    await choose('Export');
    await exported;
    await api.delete('moved');

    const imported = window.command('unprompted.import');
    await choose('Import');
    if (await window.evaluate((vscode) => vscode.workspace.isTrusted))
      await window.page.getByPlaceholder('Import to where?').press('Enter');
    const question = window.notification('1 new, 0 clashing');
    await question.waitFor();
    assert.match(await shownText(), /would do[^]*Moved \(automation moved\)/);
    assert.deepEqual(await api.list(), []);
    await press(question, 'Import');
    await imported;
    const now = await api.show('moved');
    assert.deepEqual([now.text, now.state], [text, 'needs_approval']);
  });
});
