import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/programs.js';
import { afterTest } from '../support/cleanup.ts';
import { until } from '../support/until.ts';

describe('npm start in a terminal', () => {
  it('shows a schedule and a folder watcher run, and leaves nothing behind', async function () {
    // Windows can't ask another process to stop, so the demo could not tidy up.
    if (process.platform === 'win32') this.skip();
    const demo = spawn(process.execPath, [join(ROOT, 'scripts/start.js'), '--terminal', '--no-build']);
    afterTest(() => demo.kill());
    let printed = '';
    for (const stream of [demo.stdout, demo.stderr]) stream.on('data', (text) => (printed += text));
    const shows = (pattern) => until(() => pattern.exec(printed) ?? assert.fail(printed), 30_000);

    await shows(/Wrote "It is/);
    await shows(/note\.txt has \d+ words/);
    const [, inbox] = await shows(/of your own in (.+)/);
    writeFileSync(join(inbox, 'mine.txt'), 'one two three');
    await shows(/mine\.txt has 3 words/);

    demo.kill('SIGINT');
    assert.deepEqual(await once(demo, 'close'), [0, null]);
    assert.ok(!existsSync(join(inbox, '../..')));
  });
});
