import assert from 'node:assert/strict';
import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { node, startEngine } from '../../support/engine.ts';
import { tempFolder } from '../../support/folders.ts';
import { startServer } from '../../support/http.ts';
import { ANY_EVENT, runWith } from '../../support/runs.ts';
import { until } from '../../support/until.ts';

const teller = (more = {}) => ({ ...ANY_EVENT, name: 'Teller', notify: 'always', ...more });
const shownIn = async (window, count = 1) =>
  (await until(() => window.notices.length >= count && window.notices)).map(({ text }) => text);
const stored = ({ services }) =>
  services.store.value(`SELECT count(*) FROM state WHERE name LIKE 'notices/%'`);

describe('Notices', () => {
  it('appear in one window only', async () => {
    const engine = await startEngine({ automations: { a: teller() } });
    const windows = [await engine.openWindow(), await engine.openWindow()];
    const run = await runWith(engine, 'a', { text: 'Hello' });
    await until(() => stored(engine) === 0);
    const notices = windows.flatMap((window) => window.notices);
    assert.deepEqual(notices, [
      { id: notices[0].id, key: run.key, runId: run.id, level: 'info', title: 'Teller', text: 'Hello' },
    ]);
  });

  it('are logged by a plain server, and wait across a restart for the next window', async () => {
    const first = await startEngine({ automations: { a: teller() } });
    const lines = [];
    first.services.events.on('log', (line) => lines.push(line));
    await runWith(first, 'a', { text: 'Hello' });
    assert.ok(lines.includes('Notice from Teller: Hello'));
    const second = await first.restart();
    assert.deepEqual(await shownIn(await second.openWindow()), ['Hello']);
    await until(() => stored(second) === 0);
  });

  it('are dropped once their run has been read', async () => {
    const engine = await startEngine({ automations: { a: teller() } });
    const { id } = await runWith(engine, 'a', { text: 'Seen' });
    await runWith(engine, 'a', { text: 'New' });
    await engine.api.markRead([id]);
    assert.deepEqual(await shownIn(await engine.openWindow()), ['New']);
    await until(() => stored(engine) === 0);
  });

  it('are kept when a window fails to show them', async () => {
    const engine = await startEngine({ automations: { a: teller() } });
    const closing = await engine.openWindow({
      async showNotices() {
        closing.close();
        throw new Error('The window closed');
      },
    });
    const other = await engine.openWindow();
    await runWith(engine, 'a', { text: 'Hello' });
    assert.deepEqual(await shownIn(other), ['Hello']);
  });

  it("come as one bounded group after a flood, which pushes out no other automation's", async () => {
    const engine = await startEngine({ automations: { a: teller(), quiet: teller() } });
    await runWith(engine, 'quiet', { text: 'Rare' });
    await Promise.all(Array.from({ length: 60 }, (_, index) => runWith(engine, 'a', { text: `n${index}` })));
    const calls = [];
    await engine.openWindow({ showNotices: async (notices) => void calls.push(notices) });
    const [group] = await until(() => calls.length > 0 && calls);
    assert.deepEqual(
      [group.length, group[0].text, group[10].text, group[10].title],
      [11, 'Rare', 'n59', 'Teller (and 50 more in its history)'],
    );
  });

  (process.platform === 'linux' ? describe : describe.skip)('from a service with no window', () => {
    async function startService() {
      const folder = tempFolder({
        'notify-send': '#!/bin/sh\nprintf "%s\\n" "$@" >> "$0.log"',
        'notify-send.log': '',
      });
      chmodSync(join(folder, 'notify-send'), 0o755);
      const env = { PATH: folder + delimiter + process.env.PATH };
      const engine = await startEngine({ owner: 'service', env, automations: { a: teller({ name: '-t' }) } });
      const shown = async (text) => {
        await runWith(engine, 'a', { text });
        await until(() => stored(engine) === 0);
        return readFileSync(join(folder, 'notify-send.log'), 'utf8');
      };
      return { engine, shown };
    }

    it('go to the desktop, as text', async () => {
      const { shown } = await startService();
      assert.equal(
        await shown('<a href="x">$(id)</a> \\074'),
        '--app-name=Unprompted\n--\n-t\n&lt;a href="x"&gt;$(id)&lt;/a&gt; \\\\074\n',
      );
    });

    it("obey the last window's mute setting", async () => {
      const { engine, shown } = await startService();
      const window = await engine.openWindow();
      await window.api.present({ kind: 'window', folders: [], trusted: true, noticesMuted: true });
      window.close();
      assert.equal(await shown('Hello'), '');
    });
  });

  describe('with notify_via', () => {
    const carriers = async (engine) =>
      (await engine.history()).filter(({ automation }) => automation === 'notices/a');

    it('are carried once each, with their title and text', async () => {
      const notify_via = {
        command: node('console.log(process.argv.slice(1).join("|"))', '{{notice.title}}', '{{notice.text}}'),
      };
      const engine = await startEngine({ automations: { a: teller({ notify: 'on_change', notify_via }) } });
      for (const text of ['baseline', '{{date}} $(id)']) await runWith(engine, 'a', { text });
      await engine.api.waitFor((await carriers(engine))[0].id);
      assert.deepEqual(
        (await carriers(await engine.restart())).map(({ result }) => result),
        ['Teller|{{date}} $(id)'],
      );
    });

    it('can go to an address that is a secret', async () => {
      const chat = await startServer(() => 'ok');
      const notify_via = {
        http: { url: '{{secrets.CHAT}}', json: { text: '{{notice.title}}: {{notice.text}}' } },
      };
      const env = { UNPROMPTED_SECRET_CHAT: `${chat.url}/hook` };
      const engine = await startEngine({ env, automations: { a: teller({ notify_via }) } });
      await runWith(engine, 'a', { text: 'Say "hi"' });
      await engine.api.waitFor((await carriers(engine))[0].id);
      assert.deepEqual(
        chat.requests.map(({ url, body }) => [url, JSON.parse(body).text]),
        [['/hook', 'Teller: Say "hi"']],
      );
    });

    it('are carried after a restart that came before their turn', async () => {
      const hog = { ...ANY_EVENT, do: { command: node('setInterval(() => {}, 1000)') } };
      const a = teller({ queue: { name: 'own' }, notify_via: { command: node('console.log("carried")') } });
      const first = await startEngine({
        files: { 'config.yaml': { queues: { default: 1, own: 1 } } },
        automations: { a, hog },
      });
      await first.api.runNow('hog');
      await runWith(first, 'a', { text: 'Hello' });
      const [waiting] = await carriers(first);
      assert.equal(waiting.status, 'queued');
      assert.equal((await (await first.restart()).api.waitFor(waiting.id)).result, 'carried');
    });

    it('show in history, and in a window, when they could not be carried', async () => {
      const engine = await startEngine({
        automations: { a: teller({ notify_via: { command: 'no-such-program-here' } }) },
      });
      await runWith(engine, 'a', { text: 'Hello' });
      await engine.api.waitFor((await carriers(engine))[0].id);
      const [run] = await engine.history('a');
      assert.equal(run.status, 'ran');
      assert.match(run.notify_reason, /notify_via did not carry the notice: .*not found/);
      assert.match((await shownIn(await engine.openWindow(), 2))[1], /^Failed: .*not found/);
      assert.equal((await carriers(engine)).length, 1);
    });
  });
});
