import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FORMAT_VERSION } from '../../../src/engine/store/migrations.ts';
import { startEngine } from '../../support/engine.ts';
import { tempFolder } from '../../support/folders.ts';

/** Each is a home as a kill left it, with `expected.json`, which is what its own release read from it. */
const fixtureOf = (format) => join(import.meta.dirname, '../../fixtures/stores', String(format));

for (let format = 1; format <= FORMAT_VERSION; format++) {
  describe(`A store of format ${format}`, () => {
    it('opens whole, and goes on being written', async () => {
      const home = tempFolder();
      cpSync(fixtureOf(format), home, { recursive: true });
      const expected = JSON.parse(readFileSync(join(home, 'expected.json'), 'utf8'));
      const engine = await startEngine({ home, owner: 'brief' });
      const { api } = engine;
      const runs = await Promise.all((await engine.history()).map(({ id }) => api.getRun(id)));
      assert.deepEqual(
        runs.map(({ run, event, entries }) => ({ run, event, entries })),
        expected.runs,
      );
      assert.deepEqual(
        (await api.list()).map(({ id, state, url }) => ({ id, state, url })),
        expected.automations,
      );
      const { id } = await engine.run('hook');
      const history = await (await engine.restart()).history();
      assert.deepEqual([history.length, history.at(-1).id], [runs.length + 1, id]);
    });
  });
}
