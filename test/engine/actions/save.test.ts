import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startEngine } from '../../support/engine.ts';
import { tempFolder } from '../../support/folders.ts';
import { ANY_EVENT, runOne, runWith } from '../../support/runs.ts';

const textOf = (...path) => readFileSync(join(...path), 'utf8');

describe('Saving a result', () => {
  it('makes the folder, then replaces the file and leaves nothing beside it', async () => {
    const folder = tempFolder();
    const { engine } = await runOne(
      { save: { path: `${folder}/new/out.md` } },
      { data: 'a long first result' },
    );
    await runWith(engine, 'a', { text: 'second' });
    assert.equal(textOf(folder, 'new/out.md'), 'second\n');
    assert.deepEqual(readdirSync(join(folder, 'new')), ['out.md']);
  });

  it('appends whole entries on lines of their own, also from overlapping runs', async () => {
    const folder = tempFolder({ 'log.md': 'mine' });
    const a = { ...ANY_EVENT, save: { path: `${folder}/log.md`, append: true }, queue: { overlap: true } };
    const engine = await startEngine({ automations: { a } });
    const entries = [...'abcdef'].map((letter) => letter.repeat(600_000));
    await Promise.all(entries.map((text) => runWith(engine, 'a', { text })));
    assert.ok(textOf(folder, 'log.md').split('\n').toSorted().join() === ['', ...entries, 'mine'].join());
  });

  it('keeps a value inside one name', async () => {
    const folder = tempFolder();
    const engine = await startEngine({
      automations: { a: { ...ANY_EVENT, save: { path: `${folder}/in/{{text}}/x` } } },
    });
    for (const text of ['../../up', '..', '.git', 'a\\b\n', '語'.repeat(300)])
      await runWith(engine, 'a', { text });
    assert.deepEqual(readdirSync(join(folder, 'in')).toSorted(), [
      '_.',
      '_.-..-up',
      '_git',
      'a-b-',
      '語'.repeat(50),
    ]);
    assert.match((await runWith(engine, 'a', { text: '' })).error, /\{\{text\}\} is empty/);
  });

  it("can go beside the trigger's own file", async () => {
    const folder = tempFolder();
    const a = {
      enabled: false,
      when: { folder: { path: folder, per_file: true } },
      save: { path: '{{file.path}}.txt' },
    };
    await runWith(await startEngine({ automations: { a } }), 'a', {
      file: { path: join(folder, 'a.pdf') },
      text: 'summary',
    });
    assert.equal(textOf(folder, 'a.pdf.txt'), 'summary\n');
  });

  it('says what is in the way', async () => {
    const folder = tempFolder({ 'notes/a.md': '' });
    const errorOf = async (path) =>
      (await runOne({ save: { path: join(folder, path) } }, { data: 'x' })).run.error;
    assert.match(await errorOf('notes'), /notes: it is a folder$/);
    assert.match(await errorOf('notes/a.md/b.md'), /a part of its path is a file$/);
  });

  it("refuses the home's own files, and keeps the result in the transcript", async () => {
    const home = tempFolder();
    const { run, entries } = await runOne(
      { save: { path: `${home}/automations/new.yaml` } },
      { home, data: 'costly' },
    );
    assert.deepEqual([run.status, run.reason], ['failed', 'save_failed']);
    assert.deepEqual(readdirSync(join(home, 'automations')), ['a.yaml']);
    assert.match(entries.at(-1).text, /costly$/);
  });
});
