import assert from 'node:assert/strict';
import { cpSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { encodeEntry, replayJournal } from '../../../src/engine/store/journal.ts';
import { forgetState, State } from '../../../src/engine/store/state.ts';
import { StoreError } from '../../../src/engine/store/store-error.ts';
import { Store } from '../../../src/engine/store/store.ts';
import { afterTest } from '../../support/cleanup.ts';
import { tempFolder } from '../../support/folders.ts';

async function open(folder = tempFolder()) {
  const store = await Store.open(folder);
  afterTest(() => store.close());
  const state = new State(store, 'owner', 'area');
  return { folder, store, state, put: (name, value) => store.write(() => state.set(name, value)) };
}

/** The files as a kill at this moment would leave them. */
function crashCopy({ folder }) {
  const copy = tempFolder();
  cpSync(folder, copy, { recursive: true });
  return copy;
}

async function crashedAfterThreeWrites() {
  const first = await open();
  for (const name of ['a', 'b', 'c']) await first.put(name, name);
  return crashCopy(first);
}

const bytesOf = (folder) =>
  ['snapshot', 'journal'].map(
    (name) => statSync(join(folder, name), { throwIfNoEntry: false }) && readFileSync(join(folder, name)),
  );

function edit(file, change) {
  writeFileSync(file, change(readFileSync(file, 'latin1')), 'latin1');
}

describe('The store', () => {
  it('has every acknowledged write after a crash, whatever its text', async () => {
    const first = await open();
    const awkward = 'nul \0, lone \uD800, line\nbreak, 😀';
    await first.put('a', awkward);
    assert.equal((await open(crashCopy(first))).state.get('a'), awkward);
  });

  it('makes one journal entry of the writes in one turn', async () => {
    const { folder, put } = await open();
    await Promise.all([put('a', 1), put('b', 2), put('c', 3)]);
    assert.equal(readFileSync(join(folder, 'journal'), 'utf8').match(/\n/g).length, 1);
  });

  it('keeps nothing of a write that throws halfway', async () => {
    const first = await open();
    const failing = first.store.write(() => {
      first.state.set('half', true);
      throw new Error('halfway');
    });
    await assert.rejects(failing, /halfway/);
    await first.put('later', true);
    assert.deepEqual(first.state.entries(), [['later', true]]);
    assert.deepEqual((await open(crashCopy(first))).state.entries(), [['later', true]]);
  });

  it('keeps its copy of common values true through changes, removals and a rollback', async () => {
    const { store, state, put } = await open();
    const seen = [state.getCommon('a')];
    const after = async (work) => {
      await store.write(work).catch(() => {});
      seen.push(state.getCommon('a'));
    };
    await after(() => state.set('a', 1));
    await after(() => {
      state.set('a', 2);
      throw new Error('halfway');
    });
    for (const remove of [() => state.delete('a'), () => state.clear(), () => forgetState(store, 'owner')]) {
      await put('a', 3);
      await after(remove);
    }
    assert.deepEqual(seen, [undefined, 1, 1, undefined, undefined, undefined]);
  });

  it('cuts a torn tail and goes on writing', async () => {
    const folder = await crashedAfterThreeWrites();
    edit(join(folder, 'journal'), (text) => text.replace(/\n.{22}(?=[^\n]*$)/, '\n0badc0de 4 {"sql":["IN'));
    const second = await open(folder);
    await second.put('d', 'd');
    assert.deepEqual(
      (await open(crashCopy(second))).state.entries().map(([name]) => name),
      ['a', 'b', 'c', 'd'],
    );
  });

  it('takes a snapshot once the journal is long, and survives a crash before the journal is cut', async () => {
    const first = await open();
    await first.store.write(() => first.store.change(`INSERT INTO state VALUES ('owner', 'area/once', '1')`));
    const journal = readFileSync(join(first.folder, 'journal'));
    await first.put('large', 'x'.repeat(9_000_000));
    assert.equal(statSync(join(first.folder, 'journal')).size, 0);
    const copy = crashCopy(first);
    writeFileSync(join(copy, 'journal'), journal);
    const second = await open(copy);
    await second.put('after', 2);
    const { state } = await open(crashCopy(second));
    assert.deepEqual([state.get('once'), state.get('large').length, state.get('after')], [1, 9_000_000, 2]);
  });

  const damages = {
    'a bad entry before a good one': [
      /journal is damaged/,
      'journal',
      (text) => text.replace('area/b', 'area/x'),
    ],
    'a lost line break between the last entries': [
      /journal is damaged/,
      'journal',
      (text) => text.replace(/\n(?=.+\n[^\n]*$)/, 'x'),
    ],
    'a gap': [/lacks entry 2/, 'journal', (text) => text.split('\n').toSpliced(1, 1).join('\n')],
    'a damaged snapshot': [/snapshot is damaged/, 'snapshot', (text) => text.replace('CREATE', 'CREATX')],
    'an empty snapshot': [/snapshot is damaged/, 'snapshot', () => ''],
    'a missing snapshot': [/snapshot is missing/, 'snapshot'],
    'a newer format': [
      /newer version/,
      'snapshot',
      (text) => text.replace(/^unprompted-store \d+/, 'unprompted-store 99'),
    ],
  };
  for (const [damage, [message, file, change]] of Object.entries(damages)) {
    it(`names ${damage}, refuses writes and overwrites nothing`, async () => {
      const folder = await crashedAfterThreeWrites();
      if (change) edit(join(folder, file), change);
      else rmSync(join(folder, file));
      const before = bytesOf(folder);
      const { store, put } = await open(folder);
      assert.match(store.problem, message);
      await assert.rejects(put('d', 'd'), StoreError);
      store.close();
      assert.deepEqual(bytesOf(folder), before);
    });
  }
});

describe('The journal', () => {
  const entries = fc.array(
    fc.array(fc.oneof(fc.string({ unit: 'binary' }), fc.integer(), fc.constant(null))),
    { minLength: 1, maxLength: 6 },
  );
  const linesOf = (list) =>
    list.map((values, index) => encodeEntry(index + 1, { sql: ['x'], steps: [[0, ...values]] }));

  function replayed(bytes) {
    const seen = [];
    replayJournal(bytes, 0, ({ steps }) => seen.push(steps[0].slice(1)));
    return seen;
  }

  it('gives exactly the whole entries, wherever it is cut', () => {
    const property = fc.property(entries, fc.nat(), (list, place) => {
      const lines = linesOf(list);
      const cut = place % (Buffer.concat(lines).length + 1);
      const whole = lines.filter((_, index) => Buffer.concat(lines.slice(0, index + 1)).length <= cut).length;
      assert.deepEqual(
        replayed(Buffer.concat(lines).subarray(0, cut)),
        JSON.parse(JSON.stringify(list.slice(0, whole))),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('calls any changed byte before its last entry damage', () => {
    const property = fc.property(entries, fc.nat(), fc.integer({ min: 1, max: 255 }), (list, place, flip) => {
      const lines = linesOf([...list, ['last']]);
      const bytes = Buffer.concat(lines);
      bytes[place % (bytes.length - lines.at(-1).length)] ^= flip;
      assert.throws(() => replayed(bytes), StoreError);
    });
    fc.assert(property, { seed: 2, numRuns: 500 });
  });
});
