import assert from 'node:assert/strict';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { node } from '../support/engine.ts';
import { writeFiles } from '../support/folders.ts';
import { until } from '../support/until.ts';
import { startEditor } from './support/editor.ts';
import { PATIENCE } from './support/window.ts';

describe('two windows with the installed VSIX', () => {
  let editor;
  after(() => editor?.stop());

  it('run each occurrence once, notify in one, and carry on when the owner closes', async () => {
    editor = await startEditor({ vsix: true });
    const [drop, ledger] = [join(editor.root, 'drop'), join(editor.root, 'ledger')];
    mkdirSync(drop);
    const noting = (word) => ({
      command: node('require("fs").appendFileSync(process.argv[1], process.argv[2] + " ")', ledger, word),
    });
    const noted = () => readFileSync(ledger, 'utf8').trim().split(' ').toSorted();

    const owner = await editor.open();
    let api = await editor.connect();
    const other = await editor.open(null);
    const windows = [owner, other];
    const { pid } = await api.status();
    assert.equal(pid, await owner.evaluate(() => process.pid));
    for (const window of windows) await window.command('unprompted.automations.focus');

    async function fireBoth(name, watchers) {
      const once = new Date(Date.now() + 1000).toISOString();
      editor.write({ [name]: { when: { schedule: { once } }, do: noting(name), notify: 'always' } });
      writeFiles(drop, { [`${name}.txt`]: name });
      await until(() => noted().includes(name) && noted().includes(`${name}.txt`));
      for (const window of watchers) await window.treeRow(new RegExp(`${name}.*Finished.*Ran`)).waitFor();
    }

    editor.write({
      dropped: {
        when: { folder: { path: drop, settle: 'fast', per_file: true } },
        do: noting('{{file.name}}'),
      },
    });
    await other.treeRow(/dropped.*Watching/).waitFor();
    await fireBoth('before', windows);
    // The notification centre still lists a notice whose toast has gone.
    for (const window of windows) await window.command('notifications.showList');
    const noticesIn = ({ page }) =>
      page.locator('.notifications-center .notification-list-item').filter({ hasText: 'before' }).count();
    const notices = async () => (await noticesIn(owner)) + (await noticesIn(other));
    assert.equal(await until(notices), 1);

    await owner.close();
    api = await editor.connect();
    assert.equal((await api.status()).pid, await other.evaluate(() => process.pid));
    await fireBoth('after', [other]);
    assert.deepEqual(noted(), ['after', 'after.txt', 'before', 'before.txt']);
  }).timeout(PATIENCE * 5);
});
