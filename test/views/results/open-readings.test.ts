import assert from 'node:assert/strict';
import { OpenReadings } from '../../../src/views/results/open-readings.ts';
import { BY_HAND, node, startEngine } from '../../support/engine.ts';

describe("A panel's readings", () => {
  it('are closed when its page goes, also one that was still being opened', async () => {
    const { api, run } = await startEngine({
      automations: { a: { when: BY_HAND, do: { command: node('') } } },
    });
    const { id } = await run('a');
    const readings = new OpenReadings(api);
    const open = await readings.open(id);
    const opening = readings.open(id);
    readings.closeAll();
    const ofNextPage = await readings.open(id);
    for (const gone of [open, await opening]) await assert.rejects(api.read(gone), { code: 'offline' });
    assert.equal(JSON.parse(await api.read(ofNextPage)).run.id, id);
  });
});
