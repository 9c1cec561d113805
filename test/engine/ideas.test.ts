import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseDocument } from 'yaml';
import { IDEAS } from '../../src/schema/ideas.ts';
import { checked } from '../support/definitions.ts';
import { startEngine } from '../support/engine.ts';
import { fakeTime } from '../support/fake-clock.ts';
import { tempFolder, writeFiles } from '../support/folders.ts';
import { freePort, startServer } from '../support/http.ts';
import { startModelServer } from '../support/model-server.ts';
import { until } from '../support/until.ts';

const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);
const html = (text) => ({
  headers: { 'content-type': 'text/html' },
  body: `<html><body><p>${text}</p></body></html>`,
});
const call = (name, input) => ({ calls: [{ name, input }] });

const git = (cwd, ...args) => execFileSync('git', args, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();

function makeRepository(folder, subject) {
  git(folder, 'init');
  for (const setting of ['user.name Ada', 'user.email ada@example.com', 'commit.gpgsign false'])
    git(folder, 'config', ...setting.split(' '));
  if (subject) git(folder, 'commit', '--allow-empty', '--message', subject);
}

/**
 * Saves an idea as it ships, but for three things: its sites are one loopback server, `~` is a temporary
 * folder (which is also the workspace), and it waits less.
 */
async function tryIdea(
  id,
  { script = 'OK', site = () => '', files = {}, before = () => {}, time = undefined, env = {} } = {},
) {
  const { text, scope, needsModel } = IDEAS.find((idea) => idea.id === id);
  const [server, model, folder] = [await startServer(site), await startModelServer('OK'), tempFolder(files)];
  model.script = typeof script === 'function' ? script({ url: server.url, folder }) : script;
  before(folder);
  const config = { ...model.config, webhooks: { port: await freePort() } };
  const engine = await startEngine({ time, env, files: { 'config.yaml': config } });
  const window = await engine.openWindow({ folders: [folder] });
  const local = parseDocument(
    text.replaceAll('https://', `${server.url}/`).replaceAll('"~', `"${folder.replaceAll('\\', '/')}`),
  );
  for (const kind of ['folder', 'editor'])
    if (local.hasIn(['when', kind])) local.setIn(['when', kind, 'settle'], 'fast');
  await engine.api.save({ scope: scope === 'home' ? 'home' : folder, id, text: String(local) });
  await engine.services.automations.triggersStarted();
  assert.equal((await engine.row(id)).problem, null);
  const checkedRun = (run) => {
    if (run.status === 'ran' && id !== 'nightly-tests') assert.equal(run.model !== null, needsModel);
    return run;
  };
  return {
    engine,
    window,
    server,
    model,
    folder,
    run: async () => checkedRun(await engine.run(id)),
    triggered: async (count = 1) => checkedRun((await engine.finished(id, count))[count - 1]),
  };
}

const readsThen =
  (path, ...answers) =>
  ({ url }) =>
    answers.flatMap((answer) => [call('fetch', { url: url + path }), answer]);

describe('The ideas', () => {
  it('are sound files, of which only the suggestions start turned off', () => {
    assert.equal(new Set(IDEAS.map(({ id }) => id)).size, IDEAS.length);
    assert.deepEqual(
      IDEAS.filter(({ text }) => !checked(text).enabled).map(({ id }) => id),
      ['suggest-tools'],
    );
  });

  it('write a morning brief from the sites that it names', async () => {
    const idea = await tryIdea('morning-brief', {
      site: () => 'Berlin: 4°C',
      script: readsThen('/wttr.in/Berlin', 'Cold today'),
    });
    await idea.run();
    assert.match(idea.model.requests[1].text, /4°C/);
    assert.equal((await until(() => idea.window.notices[0])).text, 'Cold today');
  });

  it('watch a price', async () => {
    const answers = [520, 480].map((price) => ({
      json: { answer: `It costs ${price} €`, notify_amount: `${price} EUR` },
    }));
    const idea = await tryIdea('price-watch', {
      site: () => html('Kettle'),
      script: readsThen('/product', ...answers),
    });
    assert.equal((await idea.run()).notify_reason, '520 € is not below 500 €');
    assert.equal((await idea.run()).notified, true);
    assert.equal(idea.server.requests.length, 2);
  });

  it('tell when something is back in stock', async () => {
    const answers = [false, true].map((notify_available) => ({
      json: { answer: 'Looked', notify_available },
    }));
    const idea = await tryIdea('back-in-stock', {
      site: () => html('Kettle'),
      script: readsThen('/product', ...answers),
    });
    assert.deepEqual([(await idea.run()).notified, (await idea.run()).notified], [false, true]);
  });

  it('show what changed on a page', async () => {
    const time = fakeTime();
    let status = 'All is well';
    const idea = await tryIdea('page-watch', { time, site: () => html(status) });
    await until(() => idea.server.requests.length > 0);
    status = 'Partial outage';
    await until(async () => {
      time.jumpTo(time.now() + 3_600_000);
      await time.pass(1000);
      return idea.window.notices[0];
    });
    assert.match(idea.window.notices[0].text, /- All is well\n\+ Partial outage/);
  });

  it('make one digest of five feeds', async () => {
    const time = fakeTime(new Date(2027, 0, 4, 8).toISOString());
    const polled = new Set();
    const site = ({ url }) => {
      const item = (title) => `<item><guid>${encodeURI(title)}</guid><title>${title}</title></item>`;
      const items = (polled.has(url) ? item(`News of ${url}`) : '') + item(`Old post of ${url}`);
      polled.add(url);
      return `<rss version="2.0"><channel><title>Feed</title>${items}</channel></rss>`;
    };
    const idea = await tryIdea('feed-digest', { time, site, script: 'The digest' });
    await until(async () => {
      if (polled.size === 5) time.jumpTo(time.now() + 600_000);
      await time.pass(1000);
      return JSON.stringify(await idea.engine.row('feed-digest')).includes('5 collected');
    });
    time.jumpTo(new Date(2027, 0, 5, 7, 30).getTime());
    await time.pass(1000);
    assert.equal((await idea.triggered()).result, 'The digest');
    assert.deepEqual(
      idea.model.requests.map(({ prompt }) => [prompt.match(/News of/g).length, prompt.includes('Old post')]),
      [[5, false]],
    );
  });

  it('sort a download', async () => {
    const script = [call('move_file', { from: 'bill.pdf', to: 'Documents/bill.pdf' }), 'Moved bill.pdf'];
    const idea = await tryIdea('downloads-organiser', { files: { 'Downloads/old.zip': 'x' }, script });
    writeFiles(idea.folder, { 'Downloads/bill.pdf': 'x' });
    await idea.triggered();
    assert.match(idea.model.requests[0].prompt, /bill\.pdf/);
    assert.ok(existsSync(join(idea.folder, 'Downloads/Documents/bill.pdf')));
  });

  it('name a screenshot by its content', async () => {
    const script = [call('move_file', { from: 'Screenshot 1.png', to: 'one-green-dot.png' }), 'Renamed'];
    const idea = await tryIdea('screenshot-namer', { files: { 'Desktop/todo.txt': 'x' }, script });
    writeFiles(idea.folder, { 'Desktop/Screenshot 1.png': PNG });
    await idea.triggered();
    assert.match(JSON.stringify(idea.model.requests[0].body), /data:image\/png/);
    assert.deepEqual(readdirSync(join(idea.folder, 'Desktop')).toSorted(), ['one-green-dot.png', 'todo.txt']);
  });

  it('commit notes, and nothing else of their repository', async () => {
    const idea = await tryIdea('notes-auto-commit', {
      files: { 'Notes/a.md': 'a', 'private.txt': 'x' },
      before: (folder) => makeRepository(folder),
    });
    git(idea.folder, 'add', 'private.txt');
    writeFiles(idea.folder, { 'Notes/b.md': 'b' });
    assert.equal((await idea.triggered()).status, 'ran');
    assert.match(
      git(idea.folder, 'show', '--name-only', '--format=%s'),
      /^Notes of [\d-]+ [\d:]+\s+Notes\/a.md\nNotes\/b.md$/,
    );
    assert.equal((await idea.run()).detail, 'There was nothing to commit');
  });

  it('summarise a new document', async () => {
    const idea = await tryIdea('document-summaries', {
      files: { 'Documents/Inbox/old.txt': 'x' },
      script: 'Pay by Friday',
    });
    writeFiles(idea.folder, { 'Documents/Inbox/bill.txt': 'You owe 30 pounds' });
    await idea.triggered();
    assert.match(idea.model.requests[0].text, /You owe 30 pounds/);
    const summaries = join(idea.folder, 'Documents/Summaries');
    assert.equal(readFileSync(join(summaries, readdirSync(summaries)[0]), 'utf8'), 'Pay by Friday\n');
  });

  it("draft release notes from the week's commits", async () => {
    const idea = await tryIdea('weekly-release-notes', {
      script: '## Added',
      before: (folder) => makeRepository(folder, 'Add dark mode'),
    });
    await idea.run();
    assert.match(idea.model.requests[0].prompt, /Add dark mode/);
    assert.match(readdirSync(join(idea.folder, 'release-notes')).join(), /^[\d-]+\.md$/);
  });

  it("list the week's commits", async () => {
    const idea = await tryIdea('weekly-git-log', {
      before: (folder) => makeRepository(folder, 'Add dark mode'),
    });
    assert.match((await idea.run()).result, /^\w+ Add dark mode$/);
  });

  it('report on a week of commits, and ask no model about a week with none', async () => {
    const idea = await tryIdea('weekly-git-report', { before: (folder) => makeRepository(folder) });
    assert.equal((await idea.run()).status, 'skipped');
    git(idea.folder, 'commit', '--allow-empty', '--message', 'Add dark mode');
    assert.equal((await idea.run()).notified, true);
    assert.deepEqual(
      idea.model.requests.map(({ prompt }) => /Ada, [\d-]+, Add dark mode/.test(prompt)),
      [true],
    );
  });

  it('ask about nightly tests only when they fail', async () => {
    const check = 'if (require("fs").existsSync("broken")) throw new Error("sum is off by one")';
    const files = { 'package.json': '{ "scripts": { "test": "node check.js" } }', 'check.js': check };
    const idea = await tryIdea('nightly-tests', { files, script: 'Look at sum' });
    const passed = await idea.run();
    assert.deepEqual([passed.status, passed.notified, idea.model.requests.length], ['ran', false, 0]);
    writeFiles(idea.folder, { broken: '' });
    const failed = await idea.run();
    assert.deepEqual([failed.status, failed.error, failed.notified], ['failed', 'Look at sum', true]);
    assert.match(idea.model.requests[0].prompt, /sum is off by one/);
  });

  it('review a pull request, but not a draft', async () => {
    const env = { UNPROMPTED_SECRET_GITHUB_TOKEN: 'token-1' };
    const idea = await tryIdea('pull-request-review', {
      env,
      site: () => '+ eval(input)',
      script: 'Do not eval',
    });
    const { url, secret } = await idea.engine.api.webhookDetails('pull-request-review');
    for (const draft of [true, false]) {
      const body = JSON.stringify({
        action: 'opened',
        number: 7,
        pull_request: { draft, title: 'Calculator', html_url: 'LINK' },
      });
      const headers = {
        'content-type': 'application/json',
        'x-github-event': 'pull_request',
        'x-github-delivery': String(draft),
        'x-hub-signature-256': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
      };
      assert.ok((await fetch(url, { method: 'POST', headers, body })).ok);
    }
    assert.equal((await idea.triggered(2)).result, 'LINK\n\nDo not eval');
    assert.deepEqual(
      idea.server.requests.map((request) => [request.url, request.headers.authorization]),
      [['/api.github.com/repos/OWNER/REPO/pulls/7', 'Bearer token-1']],
    );
    assert.match(idea.model.requests[0].prompt, /eval\(input\)/);
  });

  it("install after a pull that changed the lockfile, and run none of the branch's scripts", async () => {
    const manifest = { dependencies: { part: 'file:part' }, scripts: { postinstall: 'exit 1' } };
    const files = {
      'package.json': JSON.stringify(manifest),
      'part/package.json': '{ "name": "part", "version": "1.0.0" }',
    };
    const idea = await tryIdea('install-after-pull', {
      files,
      env: { npm_config_offline: 'true', npm_config_audit: 'false' },
    });
    const pulled = (new_head, name) =>
      idea.window.api.editorEvent({
        event: 'git_head_changed',
        folder: idea.folder,
        path: idea.folder,
        old_head: 'a',
        new_head,
        changed_paths: [join(idea.folder, name)],
      });
    await pulled('b', 'README.md');
    assert.equal((await idea.triggered()).reason, 'filtered');
    await pulled('c', 'package-lock.json');
    assert.equal((await idea.triggered(2)).status, 'ran');
    assert.ok(existsSync(join(idea.folder, 'node_modules/part')));
  });

  it('suggest tools, and remember which', async () => {
    const script = [
      call('read_file', { path: 'Cargo.toml' }),
      call('memory', { action: 'append', text: 'rust-analyzer' }),
      'Try rust-analyzer',
      call('memory', { action: 'read' }),
      'Nothing new',
    ];
    const idea = await tryIdea('suggest-tools', { files: { 'Cargo.toml': 'name = "crab"' }, script });
    assert.equal((await idea.run()).result, 'Try rust-analyzer');
    assert.match(idea.model.requests[1].text, /crab/);
    await idea.run();
    assert.match(idea.model.requests.at(-1).text, /rust-analyzer/);
  });
});
