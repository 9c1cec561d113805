import assert from 'node:assert/strict';
import { searchHistory } from '../../../src/views/results/search.ts';
import { BY_HAND, node, startEngine } from '../../support/engine.ts';

const printing = (name, text) => ({
  name,
  when: BY_HAND,
  do: { command: node('console.log(process.argv[1])', text) },
});

describe('a search of the history', () => {
  it("finds runs by their automation's name too, each once, and pages through them", async () => {
    const { api } = await startEngine({
      automations: {
        a: printing('Nightly tests', 'fine'),
        b: printing('Report', 'the nightly tests passed'),
        c: printing('Nightly tests, again', 'nightly tests'),
        d: printing('Other', 'other'),
      },
    });
    for (const id of ['a', 'b', 'c', 'd', 'a']) await api.waitFor((await api.runNow(id)).id);
    const rows = await api.list();
    const search = (more) => searchHistory(api, rows, { search: 'nightly Tests', limit: 2, ...more });
    const first = await search();
    const second = await search({ before: first.at(-1).number });
    assert.deepEqual(
      [...first, ...second].map(({ automation }) => automation),
      ['a', 'c', 'b', 'a'],
    );
    assert.deepEqual(await search({ statuses: ['failed'] }), []);
  });
});
