import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { parse } from 'yaml';
import { readDefinition } from '../../src/schema/files/read.ts';
import { IDEAS } from '../../src/schema/ideas.ts';
import { idFromName } from '../../src/schema/identity.ts';
import { freePort } from '../support/http.ts';
import { until } from '../support/until.ts';
import { seriousViolations } from './support/axe.ts';
import { useEditor } from './support/editor.ts';
import { FormDriver } from './support/form.ts';
import { PATIENCE } from './support/window.ts';

const COMMENTED = `# Looked after by Sam
name: Nightly
when:
  schedule: { repeat: yearly, on: 06-01, at: "02:00" } # before the backup
do:
  command: node --version
`;
const HOSTILE = '<img src=x onerror="document.title=1"><b>[go](command:workbench.action.quit)';

const port = await freePort();
const url = 'https://example.com/a';
const compared = (operator) => [{ value: 'text', ...operator }];
/** A dropdown, the key that it sets, and for each option what to type and what the file should then say. */
const EVERY_KIND = [
  [
    'Comparison',
    'only_when',
    [
      ['contains any of', { 'Compare with': 'a\nb' }, compared({ contains_any: ['a', 'b'] })],
      ['contains all of', {}, compared({ contains_all: ['a', 'b'] })],
      ['equals', { 'Compare with': '7' }, compared({ equals: '7' })],
      ['is above', {}, compared({ above: 7 })],
      ['is below', {}, compared({ below: 7 })],
      ['the pattern', {}, compared({ matches: '7' })],
      ['the file names', { 'Compare with': '*.a, *.b' }, compared({ glob: ['*.a', '*.b'] })],
      ['exists', {}, compared({ exists: true })],
    ],
  ],
  ['If or unless', 'only_when', [['Unless', {}, [{ not: { value: 'text', exists: true } }]]]],
  [
    'What to check',
    'only_when',
    [
      ['the time', {}, [{ not: { between: '09:00-17:00' } }]],
      ['the computer', { Computer: 'tower' }, [{ not: { computer: 'tower' } }]],
      ['a command', { Command: 'git diff' }, [{ not: { command: 'git diff' } }]],
      ['a script', { Script: 'exit 0' }, [{ not: { shell: 'exit 0' } }]],
      ['any of', { 'Compare with': 'x' }, [{ not: { any: compared({ contains: 'x' }) } }]],
    ],
  ],
  [
    'Trigger',
    'when',
    [
      ['Files change', { Folder: '~/in' }, { folder: { path: '~/in' } }],
      ['A webhook', {}, { webhook: {} }],
      ['A feed', { 'Feed addresses': url }, { feed: { url } }],
      ['A web page', { Address: url, 'Only this part': '.price' }, { page: { url, selector: '.price' } }],
      ['An event stream', { Address: url }, { stream: { url } }],
      ['A run fails', {}, { run_failed: {} }],
      ['in the editor', {}, { editor: { event: 'file_saved' } }],
    ],
  ],
  [
    'Trigger',
    'when',
    [['Another automation', {}, { after: { automation: 'nightly' } }, ['Automation', 'Nightly']]],
  ],
  ['Trigger', 'when', [['On a schedule', {}, { schedule: { repeat: 'daily', at: '08:00' } }]]],
  [
    'Repeat',
    'when',
    [
      ['Every month', { Day: 'last' }, { schedule: { repeat: 'monthly', on: 'last', at: '08:00' } }],
      ['Every year', { Date: '12-31' }, { schedule: { repeat: 'yearly', on: '12-31', at: '08:00' } }],
      ['Every hour', { 'Minutes past the hour': '15' }, { schedule: { repeat: 'hourly', at: '15' } }],
      ['Once', { 'Date and time': '2099-01-01 09:00' }, { schedule: { once: '2099-01-01 09:00' } }],
      ['cron', {}, { schedule: { cron: '0 8 * * 1-5' } }],
    ],
  ],
  [
    'Action',
    'do',
    [
      ['Ask a model', { Prompt: 'Hi' }, { ask: { prompt: 'Hi' } }],
      ['an agent', {}, { agent: { instructions: 'Hi' } }],
      ['Run a command', { Command: 'git pull' }, { command: 'git pull' }],
      ['shell script', { Script: 'ls\npwd' }, { shell: 'ls\npwd' }],
      ['web request', { URL: url }, { http: { url } }],
      ['Run a task', { Task: 'build' }, { task: 'build' }],
      [
        'editor command',
        { 'Command id': 'a.b', Arguments: '[1]' },
        { editor_command: { command: 'a.b', args: [1] } },
      ],
      ['Run a command', {}, { command: 'git pull' }],
    ],
  ],
];

describe('the automation form', () => {
  const editor = useEditor({
    automations: {
      nightly: COMMENTED,
      hostile: {
        name: HOSTILE,
        when: { webhook: { provider: 'github' } },
        enabled: false,
        do: { ask: { prompt: HOSTILE } },
      },
    },
    homeFiles: {
      'config.yaml': { webhooks: { port } },
      'workflows/greet.yaml': {
        name: 'Greet',
        inputs: { who: { required: true } },
        steps: [{ id: 'say', command: 'node -p process.argv[1] -- {{inputs.who}}' }],
      },
    },
    settings: { 'remote.autoForwardPorts': false },
    files: { 'inbox/keep.txt': '' },
  });
  const create = (argument) => FormDriver.open(editor.window, 'New Automation', 'create', argument);
  const fileOf = (id) => join(editor.home, 'automations', `${id}.yaml`);
  const saved = (id) => parse(readFileSync(fileOf(id), 'utf8'));

  async function secondClick(button) {
    await button.hover();
    await editor.window.page.mouse.down({ clickCount: 2 });
    await editor.window.page.mouse.up({ clickCount: 2 });
  }

  it('takes an idea to its first result', async () => {
    const idea = IDEAS.find(({ id }) => id === 'weekly-git-log');
    const git = (...args) => execFileSync('git', args, { cwd: editor.workspace });
    git('init', '--quiet');
    git(
      '-c',
      'user.name=Sam',
      '-c',
      'user.email=sam@example.com',
      'commit',
      '--allow-empty',
      '-m',
      'Mend the roof',
    );
    const guide = await FormDriver.open(editor.window, 'Automation Ideas', 'browseIdeas');
    assert.equal(await guide.view.getByRole('listitem').count(), IDEAS.length);
    assert.deepEqual(await seriousViolations(guide.view), []);
    await guide.view.getByRole('button', { name: idea.summary }).click();
    const form = new FormDriver(editor.window);
    await form.save();
    await form.button('Run now').click();
    await form.region('Run').getByText('Mend the roof').waitFor();
    assert.equal((await editor.api.show(`${editor.workspace}:${idFromName(idea.title)}`)).text, idea.text);
  });

  it('turns a description into a saved schedule, by keyboard alone', async () => {
    const form = await create();
    const { keyboard } = editor.window.page;
    await form.view.locator('textarea:focus').waitFor();
    assert.deepEqual(await seriousViolations(form.view), []);
    await keyboard.insertText('every Friday, tell me if the price of the bike is below 1.299,99 €');
    await keyboard.press('Enter');
    await form.view
      .getByRole('status')
      .filter({ hasText: /Assumed.*8:00/ })
      .waitFor();
    assert.equal(await form.view.getByRole('list', { name: 'Next runs' }).getByText('Fri').count(), 5);
    await form.region('Summary').getByText('1 model run a week').waitFor();

    await form.tabTo(form.field('Name'));
    await keyboard.insertText('Bike');
    await form.tabTo(form.checkbox('Mon'));
    await keyboard.press('Space');
    await form.tabTo(form.dropdown('Tell me'));
    await keyboard.press('ArrowDown');
    await form.tabTo(form.field('Currency'));
    await keyboard.type('CH');
    await form.view.getByRole('option', { name: 'Swiss Franc' }).waitFor();
    await keyboard.press('Enter');
    await form.tabTo(form.button('Save'));
    assert.equal(existsSync(fileOf('bike')), false);
    await keyboard.press('Enter');
    await form.status('Saved. Next run').waitFor();
    // The request that makes the editor ask for consent.
    await until(() => editor.model.requests.length > 0, PATIENCE);
    assert.deepEqual(saved('bike').notify, { above: 1299.99, currency: 'CHF' });
    assert.deepEqual(saved('bike').when.schedule, {
      repeat: 'weekly',
      on: ['monday', 'friday'],
      at: '08:00',
    });
  });

  it('shows errors beside their fields, and says why it cannot be saved', async () => {
    const form = await create({
      text: 'name: Lost\nwhen: { schedule: { every: 1h } }\ndo: { ask: { prompt: Hi, model: editor/gone } }\n',
    });
    await form.region('Do').locator('.problem').filter({ hasText: 'gone' }).waitFor();
    await form.status('gone').waitFor();
    assert.equal(await form.button('Save').isDisabled(), true);
    await form.choose('Model', 'scripted');
    await form.field('Every').fill('often');
    await form.region('When').locator('.problem').filter({ hasText: 'often' }).waitFor();
    assert.equal(await form.field('Every').getAttribute('aria-invalid'), 'true');
    // Saved, it would run at once.
    await form.choose('Repeat', 'Once');
    await form.field('Date and time').fill('2020-01-01 10:00');
    await form.status('That time has passed').waitFor();
    assert.equal(await form.button('Save').isDisabled(), true);
    await form.choose('Repeat', 'At an interval');
    await form.field('Every').fill('6h');
    await form.region('Summary').getByText('4 model runs a day').waitFor();
    await form.button('Preview').click();
    await form.region('Preview').getByText('Hi', { exact: true }).waitFor();
    assert.equal(editor.model.requests.length, 0);
  });

  it('writes a sound file for every trigger, action and comparison', async () => {
    const form = await create({ text: 'when: { app: {} }\nonly_when: { value: text, contains: "7" }\n' });
    for (const [dropdown, key, choices] of EVERY_KIND) {
      for (const [option, fields, expected, second] of choices) {
        await form.chooseAtOnce(dropdown, option);
        if (second) await form.chooseAtOnce(...second);
        for (const [name, text] of Object.entries(fields)) await form.field(name).fill(text);
        const text = await form.text();
        assert.deepEqual(parse(text)[key], expected);
        assert.equal(readDefinition('automation', text).problems, undefined);
      }
    }
  });

  it('watches a folder with a workflow, tries it without saving, then saves it to the workspace', async () => {
    await editor.window.command('workbench.action.closeAllEditors');
    await editor.window.evaluate(
      (vscode, folder) => vscode.commands.executeCommand('unprompted.watchFolder', vscode.Uri.file(folder)),
      join(editor.workspace, 'inbox'),
    );
    const form = new FormDriver(editor.window);
    await form.checkbox('Run once for each file').click();
    await form.choose('Save to', 'workspace');
    await form.choose('Action', 'Run a workflow');
    await form.dropdown('Workflow').press('ArrowDown');
    await form.view.locator('[aria-label=Workflow]:focus').filter({ hasNotText: 'Choose' }).waitFor();
    await form.status('Not set').waitFor();
    await form.choose('Bind who to…', 'file.name');
    await form.field('who').press('End');
    await form.field('who').pressSequentially(' on {{dat');
    await form.field('who').press('Enter');
    await form.button('Test run').click();
    await form
      .region('Test run')
      .getByText(/example\.txt on \d{4}-/)
      .waitFor();
    const file = join(editor.workspace, '.vscode', 'automations', 'watch-inbox.yaml');
    assert.equal(existsSync(file), false);
    await form.save();
    assert.deepEqual(parse(readFileSync(file, 'utf8')).do.workflow, {
      name: 'home:greet',
      inputs: { who: '{{file.name}} on {{date}}' },
    });
  });

  it('keeps an argument of several lines, and the settings beside an action whose kind changes', async () => {
    const beside = { worktree: true, hosts: ['example.com'], env: { A: 'b' } };
    const command = ['node', '-e', 'const a = 1;\nconsole.log(a)'];
    const form = await create({ text: JSON.stringify({ when: { app: {} }, do: { command, ...beside } }) });
    const field = form.field('Command');
    await field.fill(`${await field.inputValue()}\n--`);
    assert.deepEqual(parse(await form.text()).do, { command: [...command, '--'], ...beside });
    await form.chooseAtOnce('Action', 'script');
    const { shell, ...kept } = parse(await form.text()).do;
    assert.deepEqual([typeof shell, kept], ['string', beside]);
  });

  it("edits a step's command, and shows a saved interval's own next runs", async () => {
    const form = await create({
      text: 'name: Steps\nwhen: { schedule: { every: 90s } }\ndo:\n  steps:\n    - { id: a, command: node -v } # first\n',
    });
    await form.field('Command').fill('node --version');
    await form.field('Command').press('ControlOrMeta+s');
    await form.status('Saved').waitFor();
    const { text, next_run: next } = await editor.api.show('steps');
    assert.match(text, /command: node --version } # first/);
    await form.field('Name').fill('Later');
    const first = form.view.locator('.next-runs time').first();
    await until(async () => (await first.getAttribute('datetime')) === next);
    await editor.api.delete('steps');
    await form.view.getByText('The file was deleted').waitFor();
  });

  it('builds steps by quick clicks, but takes a double click on Save as one', async () => {
    const form = await create({ text: 'name: Built\nwhen: { schedule: { every: 9d } }\n' });
    await form.choose('Action', 'several steps');
    await form.field('Command').fill('node -v');
    await form.button('Add a step').click();
    await secondClick(form.button('Add a step'));
    await form.view.getByRole('group', { name: 'Step 3' }).waitFor();
    await form.choose('What the step does', 'Ask a model');
    await form.field('Prompt').fill('Hi');
    await form.choose('What the step does', 'web request');
    await form.choose('What the step does', 'Ask a model');
    await form.button('Remove this step').nth(1).click();
    await form.button('Move this step up').last().press('Enter');
    assert.equal(await form.view.locator('input:focus').inputValue(), 'step3');
    assert.deepEqual(await seriousViolations(form.view), []);
    await form.save();
    assert.deepEqual(saved('built').do.steps, [
      { id: 'step3', ask: { prompt: 'Hi' } },
      { id: 'step1', command: 'node -v' },
    ]);
    await secondClick(form.button('Run now'));
    await form.button('Preview').click();
    await form.region('Preview').waitFor();
    assert.deepEqual(await editor.api.history({ automation: 'built', limit: 1 }), []);
  });

  it('saves a webhook before its provider has issued the secret, and browses for a folder', async () => {
    const form = await create({ text: 'when: { folder: { path: "" } }\n' });
    await form.region('When').getByRole('button', { name: 'Browse…' }).click();
    const box = editor.window.page.locator('.quick-input-widget input[type=text]');
    const inbox = join(editor.workspace, 'inbox', sep);
    // While the dialog lists a folder it drops clicks, and then it overwrites what was typed.
    await editor.window.quickPickRows().filter({ hasText: '..' }).waitFor();
    await until(async () => {
      if (!(await box.isVisible())) return true;
      if ((await box.inputValue()) !== inbox) await box.fill(inbox, { timeout: 1000 });
      else await editor.window.page.getByRole('button', { name: 'Choose Folder' }).click({ timeout: 1000 });
      return false;
    });
    await until(async () => (await form.field('Folder').inputValue()).endsWith('inbox'));
    await form.choose('Trigger', 'A webhook');
    await form.choose('Sender', 'Stripe');
    await form.view.getByText('until the secret STRIPE_SECRET is stored').waitFor();
    await form.save();
    await form.status('needs attention').waitFor();
    await form.button('Copy URL').waitFor();
    assert.match((await editor.api.show('when-a-webhook-arrives-from-stripe')).url, /^http:/);
  });

  it('does not overwrite a file that changed underneath, and keeps comments', async () => {
    const form = await FormDriver.open(editor.window, 'Nightly', 'edit', 'home:nightly');
    await form.field('Time').fill('03:00');
    const theirs = COMMENTED.replace('Sam', 'Kim');
    writeFileSync(fileOf('nightly'), theirs);
    await form.status('The file changed').waitFor();
    assert.equal(await form.button('Save').isDisabled(), true);
    assert.equal(readFileSync(fileOf('nightly'), 'utf8'), theirs);
    await form.button("Use the file's version").click();
    await form.field('Time').fill('04:00');
    await form.save();
    assert.equal(readFileSync(fileOf('nightly'), 'utf8'), theirs.replace('02:00', '04:00'));

    writeFileSync(fileOf('nightly'), COMMENTED);
    await until(async () => (await form.field('Time').inputValue()) === '02:00');
  });

  it('keeps hostile text as text, and gives axe nothing serious', async () => {
    editor.model.answer = () => HOSTILE;
    const form = await FormDriver.open(editor.window, HOSTILE, 'edit', 'home:hostile');
    await form.button('Test run').click();
    await form.region('Test run').getByText(HOSTILE).waitFor();
    assert.equal(await form.view.locator('img, b, [href^="command:"]').count(), 0);
    await form.choose('Action', 'agent');
    await form.button('Add a condition').click();
    await form.view.locator('details').evaluateAll((folds) => folds.forEach((fold) => (fold.open = true)));
    assert.deepEqual(await seriousViolations(form.view), []);
  });

  it('keeps a duplicate that is not saved through hiding and a reload', async () => {
    const { window } = editor;
    const form = await FormDriver.open(window, 'New Automation', 'duplicate', 'home:nightly');
    await form.field('Time').fill('05:15');
    await window.command('unprompted.howItWorks');
    await form.heading('How It Works').waitFor();
    assert.deepEqual(await seriousViolations(form.view), []);
    await window.command('workbench.action.closeActiveEditor');
    assert.equal(await form.field('Time').inputValue(), '05:15');
    await window.reload();
    assert.equal(await form.field('Time').inputValue(), '05:15');
    await form.save();
    const copy = COMMENTED.replace('Nightly', 'Nightly copy').replace('02:00', '05:15');
    assert.equal(readFileSync(fileOf('nightly-copy'), 'utf8'), copy);
  });
});
