import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { BY_HAND, node } from '../support/engine.ts';
import { CLI } from '../support/processes.ts';
import { until } from '../support/until.ts';
import { useEditor } from './support/editor.ts';

describe("a run's page, when its engine is killed", () => {
  let server;
  after(() => server?.kill('SIGKILL'));
  const editor = useEditor({
    automations: {
      lasting: {
        when: BY_HAND,
        do: { command: node('console.log("started"); setInterval(() => {}, 1000)') },
        retry: { interrupted: true },
      },
    },
    async prepare({ home, connect }) {
      const env = { ...process.env, UNPROMPTED_HOME: home };
      server = spawn(process.execPath, [CLI, 'serve'], { env, stdio: 'ignore' });
      await connect();
    },
  });

  it('goes on with the next one', async () => {
    await editor.window.command('unprompted.openRun', (await editor.api.runNow('lasting')).id);
    const page = editor.window.webview();
    await page.locator('.output', { hasText: 'started' }).waitFor();
    server.kill('SIGKILL');
    await once(server, 'exit');
    await page.locator('.attempt').waitFor();
    await until(async () => /Attempt 2[^]*\nstarted/.test(await page.locator('.turn-body').innerText()));
    assert.equal(await page.getByRole('alert').count(), 0);
    await page.getByRole('button', { name: 'Stop' }).click();
    await page.getByRole('heading', { name: 'Stopped' }).waitFor();
  });
});
