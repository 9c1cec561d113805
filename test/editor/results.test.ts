import assert from 'node:assert/strict';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BY_HAND, node } from '../support/engine.ts';
import { writeFiles } from '../support/folders.ts';
import { until } from '../support/until.ts';
import { seriousViolations } from './support/axe.ts';
import { useEditor } from './support/editor.ts';
import { PATIENCE } from './support/window.ts';

const HOSTILE = '<img src=x onerror="document.title=1"><script>document.title=1</script>';
const HOSTILE_ANSWER = `**Bold** ${HOSTILE} ![dot](http://127.0.0.1/dot.png) [run](command:workbench.action.files.newUntitledFile)`;
const byHand = (name, action, more = {}) => ({ name, when: BY_HAND, do: action, notify: 'never', ...more });
const model = 'editor/scripted';

describe("history and a run's page", () => {
  const editor = useEditor({
    homeFiles: { 'config.yaml': { default_model: model } },
    files: { 'notes.md': 'Buy milk\n' },
    settings: { 'unprompted.notices.muted': true },
    prepare({ workspace: cwd, write }) {
      mkdirSync(join(cwd, 'inbox'));
      const list = { id: 'list', command: node('console.log("# three\\x1b[32m files\\x1b[0m")') };
      const read = {
        id: 'read',
        command: node('console.log(require("fs").readFileSync("ready.txt", "utf8"))'),
      };
      write({
        inbox: {
          name: 'Inbox',
          when: { folder: { path: join(cwd, 'inbox'), settle: '200ms', per_file: true } },
          do: { ask: { prompt: 'Summarise {{file.name}}', model } },
        },
        report: byHand('Report', { steps: [list, read], cwd }),
        typo: byHand('Typo', { command: node('process.exit(3)') }),
        notes: byHand('Notes', { agent: { instructions: 'Add eggs', tools: ['write_file'], model }, cwd }),
        hostile: byHand(HOSTILE, { ask: { prompt: HOSTILE, model } }),
        slow: byHand('Slow', {
          command: node('console.log("x".repeat(1e6) + "\\nstarted"); setInterval(() => {}, 1000)'),
        }),
        huge: byHand('Huge', {
          command: node('console.log(("x".repeat(99) + "\\n").repeat(22000) + "end")'),
        }),
        many: byHand('Many', undefined),
        never: {
          name: 'Never',
          when: { schedule: { every: '1s' } },
          only_when: [{ computer: 'some-other-computer' }],
        },
      });
    },
  });
  const run = async (id) => editor.api.waitFor((await editor.api.runNow(id)).id);
  const button = (page, name) => page.getByRole('button', { name, exact: true });
  const status = (page, name) => page.getByRole('heading', { name, exact: true });

  async function open(command, argument) {
    await editor.window.command('workbench.action.closeAllEditors');
    await editor.window.command(`unprompted.${command}`, argument);
    return editor.window.webview();
  }

  const assertAccessible = async (page) => assert.deepEqual(await seriousViolations(page), []);

  it("keeps a folder's runs in one thread, marks them read and takes a reply", async () => {
    const answers = ['## About a', '## About b', 'It is **short**.'];
    editor.model.answer = () => answers.shift();
    writeFiles(editor.workspace, { 'inbox/a.txt': 'a' });
    const [first] = await until(async () => {
      const unread = await editor.api.history({ automation: 'inbox', unread: true, limit: 1 });
      return unread.length > 0 && unread;
    });
    const page = await open('openRun', first.id);
    await status(page, 'About a').waitFor();
    await until(async () => !(await editor.api.getRun(first.id)).run.unread);

    writeFiles(editor.workspace, { 'inbox/b.txt': 'b' });
    await status(page, 'About b').waitFor();
    await page.getByRole('textbox', { name: 'Reply' }).fill('Is it long?');
    await page.getByRole('textbox', { name: 'Reply' }).press('Enter');
    await page.locator('.markdown strong', { hasText: 'short' }).waitFor();
    assert.match(await page.locator('.said').innerText(), /Is it long\?$/);
    assert.equal(await page.getByRole('article').count(), 3);
    assert.match(editor.model.requests.at(-1).text, /About b[^]*Is it long\?/);
    await page
      .getByRole('button', { name: /^Event/ })
      .first()
      .click();
    await page
      .getByRole('definition')
      .filter({ hasText: /^a\.txt$/ })
      .waitFor();
    await assertAccessible(page);
  });

  it('goes by keyboard from the history to a failed workflow, and retries it', async () => {
    await run('report');
    const history = await open('showHistory', { automation: 'home:report' });
    await history.getByRole('row', { name: /^Failed/ }).waitFor();
    const { keyboard } = editor.window.page;
    await history.getByRole('textbox', { name: 'Search runs' }).focus();
    for (const key of ['Tab', 'Tab']) await keyboard.press(key);
    await history.getByRole('row', { selected: true }).waitFor();
    await keyboard.press('Enter');

    const page = editor.window.webview();
    await page.locator('.output', { hasText: 'ENOENT' }).first().waitFor();
    await page.getByRole('button', { name: /^Ran list/ }).press('Enter');
    assert.equal(await page.locator('.output .ansi-2').first().innerText(), ' files');
    assert.equal(await page.locator('.markdown').count(), 0);
    assert.equal(await page.getByRole('textbox', { name: 'Reply' }).count(), 0);
    await assertAccessible(page);
    writeFiles(editor.workspace, { 'ready.txt': 'All there' });
    await button(page, 'Retry').press('Enter');
    await status(page, 'Ran').waitFor();
    await page.locator('.output', { hasText: 'All there' }).waitFor();
  });

  it('shows a fix as a diff, and applies it only when told to', async () => {
    const file = join(editor.home, 'automations/typo.yaml');
    const before = readFileSync(file, 'utf8');
    const text = before.replace('exit(3)', 'exit(0)');
    editor.model.answer = () => JSON.stringify({ text, explanation: 'It exits with 3.' });
    const page = await open('openRun', (await run('typo')).id);
    await button(page, 'Fix with AI').click();
    await page.locator('.diff .added', { hasText: 'exit(0)' }).waitFor();
    assert.equal(readFileSync(file, 'utf8'), before);
    await button(page, 'Apply Fix').click();
    await page.getByText('The fix is saved').waitFor();
    assert.equal(readFileSync(file, 'utf8'), text);
    await button(page, 'Replay').click();
    await status(page, 'Ran').waitFor();
  });

  it("streams an agent's answer, shows its change as a diff and undoes it", async () => {
    const notes = join(editor.workspace, 'notes.md');
    let seen, release;
    const watching = new Promise((resolve) => (seen = resolve));
    const held = new Promise((resolve) => (release = resolve));
    editor.model.answer = async (_, { say }) => {
      await watching;
      if (editor.model.requests.length === 1) {
        return { call: 'write_file', input: { path: 'notes.md', content: 'Buy milk\nBuy eggs\n' } };
      }
      await say('I added ');
      await held;
      return 'the eggs.';
    };
    const page = await open('openRun', (await editor.api.runNow('notes')).id);
    await page.getByRole('button', { name: /^Prompt/ }).waitFor();
    seen();
    await page.locator('.answer', { hasText: /Writing…\s*I added/ }).waitFor();
    // A page that was hidden starts afresh, and must pick the answer up where it is.
    await editor.window.command('workbench.action.files.newUntitledFile');
    await editor.window.command('workbench.action.closeActiveEditor');
    await page.locator('.answer', { hasText: /Writing…\s*I added/ }).waitFor();
    await page.getByRole('button', { name: /^write_file/ }).waitFor();
    release();
    await status(page, 'Ran').waitFor();
    await page
      .locator('.answer', { hasText: /editor\/scripted · [\d,]+ tokens · .*I added the eggs\./ })
      .waitFor();
    assert.equal(await page.getByText('I added').count(), 1);
    await page.getByText(/^No notice: /).waitFor();

    await page.locator('.diff .added', { hasText: 'Buy eggs' }).waitFor();
    await assertAccessible(page);
    await button(page, 'Undo').click();
    await status(page, 'Changes undone').waitFor();
    assert.equal(readFileSync(notes, 'utf8'), 'Buy milk\n');
  });

  it('shows the end of a long output as it comes, and stops the run', async () => {
    const page = await open('openRun', (await editor.api.runNow('slow')).id);
    await page.locator('.output', { hasText: /xx\s+started$/ }).waitFor();
    await page.getByText('Only the end is shown').waitFor();
    await button(page, 'Stop').click();
    await status(page, 'Stopped').waitFor();
  });

  it('shows a running run again after its page was hidden', async () => {
    const { id } = await editor.api.runNow('slow');
    const output = (page) => page.locator('.output', { hasText: /xx\s+started$/ }).waitFor();
    await output(await open('openRun', id));
    await editor.window.command('workbench.action.files.newUntitledFile');
    await editor.window.command('workbench.action.revertAndCloseActiveEditor');
    await output(await editor.window.webview());
    await editor.api.stop(id);
  });

  it('shows the start of a huge result, and opens or copies all of it', async () => {
    const page = await open('openRun', (await run('huge')).id);
    await page.locator('.labelled').getByText('Open all of it').click();
    const length = () =>
      editor.window.evaluate((vscode) => vscode.window.activeTextEditor?.document.getText().length);
    assert.equal(await until(length, PATIENCE), 2_200_003);
    await editor.window.command('workbench.action.revertAndCloseActiveEditor');
    await button(page, 'Copy Result').click();
    await button(page, 'Copied').waitFor();
    const copied = await editor.window.evaluate(async (vscode) =>
      (await vscode.env.clipboard.readText()).slice(-5),
    );
    assert.match(copied, /\nend$/);
  });

  it('keeps hostile text as text, under a policy that would stop it too', async () => {
    editor.model.answer = () => HOSTILE_ANSWER;
    const page = await open('openRun', (await run('hostile')).id);
    await page.locator('.markdown', { hasText: HOSTILE }).waitFor();
    await page.getByRole('button', { name: /^Prompt/ }).click();
    assert.equal(await page.locator('h1').innerText(), HOSTILE);
    assert.equal(await page.locator('#root :is(img, script, a[href^="command:"])').count(), 0);
    const refused = await page.locator('body').evaluate(
      (body) =>
        new Promise((resolve) => {
          body.ownerDocument.addEventListener('securitypolicyviolation', (event) =>
            resolve(event.effectiveDirective),
          );
          body.insertAdjacentHTML('beforeend', '<img src="data:image/gif;base64,R0lGODlhAQABAAAAACw=">');
        }),
    );
    assert.equal(refused, 'img-src');

    const history = await open('showHistory');
    await history.getByRole('textbox', { name: 'Search runs' }).fill('onerror');
    await until(async () => (await history.getByRole('row').count()) === 2);
    assert.ok((await history.getByRole('row').last().innerText()).includes(HOSTILE));
    assert.equal(await history.locator('#root :is(img, script)').count(), 0);
  });

  it('filters the history, counts like skips and pages through it drawing few rows', async () => {
    const runs = await Promise.all(Array.from({ length: 130 }, () => editor.api.runNow('many')));
    await editor.api.waitFor(runs.at(-1).id);
    const page = await open('showHistory');
    await page.getByRole('grid').press('End');
    await until(async () => (await page.getByRole('grid').getAttribute('aria-rowcount')) > 130);
    assert.ok((await page.getByRole('row').count()) < 50);
    await assertAccessible(page);

    await page.getByRole('combobox', { name: 'Show' }).click();
    await page.getByRole('option', { name: 'Skipped' }).click();
    await page.getByRole('row', { name: /^Skipped ×\d+ Never/ }).waitFor();
    await page.getByRole('textbox', { name: 'Search runs' }).fill('nothing says this');
    await button(page, 'Show All Runs').click();
    await page
      .getByRole('row', { name: /^Ran Many/ })
      .first()
      .waitFor();
  });
});
