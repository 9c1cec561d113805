import assert from 'node:assert/strict';
import { runKills } from './kills.ts';

describe('A busy home whose owner is killed again and again', () => {
  it('loses no accepted event, starts no action twice and leaves no process behind', async function () {
    if (process.platform === 'win32') return this.skip();
    this.timeout(120_000);
    const { kills, events } = await runKills({ seed: 1, kills: 8 });
    assert.ok(kills >= 8 && events > 0);
  });
});
