import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { node } from '../support/engine.ts';
import { until } from '../support/until.ts';
import { useEditor } from './support/editor.ts';
import { packagedVsix } from './support/vsix.ts';

describe('the VSIX in a clean editor', () => {
  const editor = useEditor({
    vsix: true,
    automations: {
      hello: { when: { schedule: { every: '1s' } }, do: { command: node('console.log(6 * 7)') } },
    },
  });

  it('runs an automation', async () => {
    const [run] = await until(async () => {
      const runs = await editor.api.history({ automation: 'hello', statuses: ['ran', 'failed'], limit: 1 });
      return runs.length > 0 && runs;
    });
    assert.equal(run.result, '42', run.error);
    assert.equal((await editor.api.status()).owner, 'window');
  });

  it('is under 4 MB', async () => {
    assert.ok(statSync(await packagedVsix()).size < 4_000_000);
  });

  it('holds the licences and every file that its manifest names, and no sources', async () => {
    const { folder, manifest } = await editor.window.evaluate((vscode) => {
      const { extensionPath, packageJSON } = vscode.extensions.getExtension('unprompted.unprompted');
      return {
        folder: extensionPath,
        manifest: JSON.stringify([packageJSON.main, packageJSON.icon, packageJSON.contributes]),
      };
    });
    const files = readdirSync(folder, { recursive: true }).map((file) => file.replaceAll('\\', '/'));
    const named = manifest.match(/\b(?:dist|media)\/[\w./-]+\.\w+/g);
    assert.deepEqual(
      [...named, 'LICENSE.txt', 'dist/THIRD-PARTY-NOTICES.txt'].filter((file) => !files.includes(file)),
      [],
    );
    assert.deepEqual(
      files.filter((file) => /\.(?:map|tsx?)$|node_modules/.test(file)),
      [],
    );
  });
});
