import assert from 'node:assert/strict';
import fc from 'fast-check';
import { findJsonObject, readAnswer } from '../../../src/engine/models/answer.ts';
import { asData, clipMarked } from '../../../src/engine/models/outside.ts';
import { renderPrompt } from '../../../src/engine/models/prompt.ts';
import { startEngine } from '../../support/engine.ts';
import { tempFolder } from '../../support/folders.ts';

describe('Prompts', () => {
  it('marks outside text as data, and nothing else', () => {
    const values = { date: '2027-01-04', webhook: { body: { title: '{{date}}', size: 3 } } };
    assert.equal(
      renderPrompt('{{date}} {{webhook.body.title}} {{webhook.body.size}}{{webhook.body.none}}', values),
      '2027-01-04 <outside-text from="webhook.body.title">{{date}}</outside-text> 3',
    );
  });

  it('lets no text close its own mark, however it is cut', () => {
    const piece = fc.constantFrom(
      '<',
      '/',
      ' ',
      '>',
      '"',
      'outside-text',
      '</outside-text>',
      '</OUTSIDE-TEXT>',
    );
    const text = fc.array(piece).map((pieces) => pieces.join(''));
    const closesOnce = (name, body, longest) =>
      clipMarked(asData(name, body), longest).match(/<\s*\/\s*outside-text>/gi).length === 1;
    fc.assert(fc.property(text, text, fc.integer({ min: 14, max: 200 }), closesOnce), { seed: 1 });
  });

  it('tells a folder run the folder, 20 paths and a count of the rest', async () => {
    const path = tempFolder();
    const engine = await startEngine({
      automations: { a: { when: { folder: { path } }, do: { ask: { prompt: 'Sort' } } } },
    });
    const changed_paths = Array.from({ length: 25 }, (_, index) => `file-${index}`);
    const preview = await engine.api.preview(
      { ref: 'a' },
      { values: { folder: { path, changed_paths, removed_paths: [] } } },
    );
    const { content } = preview.parts.find(({ label }) => label === 'Prompt');
    assert.ok(content.includes(`the folder ${path}`));
    assert.equal(content.match(/file-\d+/g).length, 20);
    assert.match(content, /and 5 more\n.*Do not redo work/);
  });
});

describe('Answers', () => {
  const questions = [{ name: 'stock', type: 'boolean', question: 'Is it in stock?' }];
  for (const [text, result, answers] of [
    ['{"answer": "It is back", "stock": true}', 'It is back', { stock: true }],
    ['```json\n{"answer": "Unsure {", "stock": null}\n```', 'Unsure {', { stock: null }],
    ['It is back {today.\n```json\n{"stock": "True"}\n```', 'It is back {today.', { stock: true }],
    ['{"stock": "perhaps"}', 'stock: perhaps', { stock: null }],
    ['It is back, see {"a": 1}', 'It is back, see {"a": 1}', {}],
  ]) {
    it(`reads ${JSON.stringify(text)}`, () =>
      assert.deepEqual(readAnswer(text, { questions }), { result, answers }));
  }

  it('keeps the questions out of the fields of `returns`', () => {
    assert.deepEqual(readAnswer('{"size": 2, "stock": false}', { returns: { size: 'integer' }, questions }), {
      result: { size: 2 },
      answers: { stock: false },
    });
  });

  it('finds any object inside prose', () => {
    const object = fc.dictionary(fc.string(), fc.jsonValue()).map((value) => JSON.stringify(value));
    fc.assert(
      fc.property(object, (json) => JSON.stringify(findJsonObject(`Here: ${json} Bye.`)) === json),
      { seed: 1 },
    );
  });
});
