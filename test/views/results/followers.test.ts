import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Followers } from '../../../src/views/results/followers.ts';
import { BY_HAND, node, startEngine } from '../../support/engine.ts';
import { tempFolder } from '../../support/folders.ts';
import { until } from '../../support/until.ts';

/** Prints each word once a file of that name exists. */
const SCRIPT = `const words = ['a', 'b', 'c'];
setInterval(() => words[0] && require('fs').existsSync(words[0]) && process.stdout.write(words.shift()), 5)`;

function page() {
  let entries = [];
  return {
    followed: (detail) => void (entries = [...detail.entries]),
    entries: (_, more) => void entries.push(...more),
    printed: () => entries.flatMap((entry) => (entry.type === 'output' ? entry.text : [])).join(''),
  };
}

describe('following a run from several pages', () => {
  let followers, runId, print, connect;

  beforeEach(async () => {
    const cwd = tempFolder();
    const { engine, api } = await startEngine({
      automations: { talk: { when: BY_HAND, do: { command: node(SCRIPT), cwd } } },
    });
    let session;
    connect = () => {
      session?.close();
      session = engine.connect({ updated() {}, entries: (id, entries) => followers.received(id, entries) });
    };
    connect();
    followers = new Followers({
      follow: (id) => session.api.follow(id),
      unfollow: (id) => session.api.unfollow(id),
    });
    runId = (await api.runNow('talk')).id;
    print = (word) => writeFileSync(join(cwd, word), '');
  });

  it('gives each page everything once, and goes on when one leaves', async () => {
    const [first, second] = [page(), page()];
    await followers.add(runId, first);
    print('a');
    await until(() => first.printed() === 'a');
    await followers.add(runId, second);
    print('b');
    await until(() => first.printed() === 'ab' && second.printed() === 'ab');
    followers.remove(first);
    print('c');
    await until(() => second.printed() === 'abc');
    assert.equal(first.printed(), 'ab');
  });

  it('catches up after a new connection, and after leaving and coming back', async () => {
    const shown = page();
    await followers.add(runId, shown);
    connect();
    print('a');
    followers.reconnected();
    await until(() => shown.printed() === 'a');
    followers.remove(shown, runId);
    print('b');
    await followers.add(runId, shown);
    print('c');
    await until(() => shown.printed().endsWith('c'));
    assert.equal(shown.printed(), 'abc');
  });
});
