import assert from 'node:assert/strict';
import { readDefinition } from '../../../src/schema/files/read.ts';
import { surroundingsFor } from '../../../webview-ui/form/draft/surroundings.ts';
import { amount, argumentLines, commas, lines, pairs } from '../../../webview-ui/form/fields/codecs.ts';
import { completeValue } from '../../../webview-ui/form/fields/completion.ts';
import { describeModelRuns, runsPerDay } from '../../../webview-ui/form/review/outlook.ts';

describe("the form's fields", () => {
  it('read amounts as people write them, and keep what is no amount for the check to refuse', () => {
    const typed = ['500', '1,299.99', '1.299,99', '5万', '-3.5', 'cheap', '500 €'];
    assert.deepEqual(typed.map(amount.read), [500, 1299.99, 1299.99, 50_000, -3.5, 'cheap', '500 €']);
  });

  it('split globs at commas outside braces', () => {
    assert.deepEqual(commas.read('*.pdf, *.{jpg,png},'), ['*.pdf', '*.{jpg,png}']);
  });

  it('keep the other items of a list as they are when one is added', () => {
    for (const [codec, joiner, items] of [
      [argumentLines, '\n', ['node', '-e', 'one();\ntwo();\n', ' x ', '"q"', String.raw`"a\nb"`, '']],
      [lines, '\n', [' AI ', 'two\nlines', '"quoted"', '" padded "']],
      [commas, ', ', ['Smith, J*.pdf', '*.{jpg,png}', '"q"', 'a}']],
    ]) {
      assert.deepEqual(codec.read(codec.show(items)), items);
      assert.deepEqual(codec.read(`${codec.show(items)}${joiner}new`), [...items, 'new']);
    }
    assert.equal(argumentLines.show(['echo', '"hi"', ' x']), 'echo\n"hi"\n x');
  });

  it('keep the settings beside an action when its kind changes', () => {
    const ofAny = { cwd: 'api', hosts: ['example.com'], run_as: 'bot', worktree: true };
    const input = { env: { A: 'b' }, stdin: '{{text}}' };
    const action = { command: 'make', ...ofAny, ...input };
    assert.deepEqual(surroundingsFor('shell', action), { ...ofAny, ...input });
    assert.deepEqual(surroundingsFor('agent', action), ofAny);
    assert.deepEqual(surroundingsFor('shell', undefined), {});
  });

  it('keep variables whole, and refuse a line that is no pair', () => {
    const env = { URL: 'https://a.example/?b=c', LINES: 'one\ntwo', PADDED: ' x ', QUOTED: '"q"', EMPTY: '' };
    assert.deepEqual(pairs.read(pairs.show(env)), env);
    assert.throws(() => pairs.read('oops'), /name: value/);
  });

  it('complete the value at the cursor, in place of one that is there', () => {
    const names = [{ name: 'file.name' }, { name: 'date' }];
    const completion = completeValue('Read {{nam}} now', 10, names);
    assert.deepEqual(completion.matches, [names[0]]);
    assert.deepEqual(completion.apply(names[0]), { text: 'Read {{file.name}} now', cursor: 18 });
    assert.equal(completeValue(String.raw`\{{da`, 5, names), undefined);
  });
});

describe('the model runs that a schedule implies', () => {
  const now = Date.parse('2030-01-07T00:00:30Z');
  for (const [schedule, expected] of [
    [{ every: '6h' }, '4 model runs a day'],
    [{ repeat: 'daily', at: '08:00' }, '1 model run a day'],
    [{ cron: '30 18 * * 1-5' }, '5 model runs a week'],
    [{ repeat: 'yearly', on: '06-01', at: '08:00' }, 'Less than 1 model run a week'],
    [{ cron: '* * * * *' }, '1440 model runs a day, of which the daily limit allows 100'],
  ]) {
    it(`are ${expected} for ${JSON.stringify(schedule)}`, () => {
      const { value } = readDefinition('automation', JSON.stringify({ when: { schedule } }));
      assert.equal(describeModelRuns(value, runsPerDay(value.when.schedule, now)), expected);
    });
  }
});
