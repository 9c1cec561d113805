import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parse, stringify } from 'yaml';
import { readDescription } from '../../src/schema/describe/description.ts';
import { readDefinition } from '../../src/schema/files/read.ts';
import { sentenceOf } from '../../src/schema/sentence.ts';
import { render, renderJson } from '../../src/schema/template.ts';
import { DAY, formatDuration, parseDuration } from '../../src/schema/units.ts';
import { checked } from '../support/definitions.ts';

const FACTOR = Number(process.env.FUZZ_FACTOR ?? 1);
const holds = (runs, ...property) => fc.assert(fc.property(...property), { seed: 7, numRuns: runs * FACTOR });
const madeOf = (pieces, joiner = '') =>
  fc
    .array(
      fc.oneof(
        { weight: 8, arbitrary: fc.constantFrom(...pieces) },
        fc.string({ unit: 'binary', maxLength: 3 }),
      ),
      { maxLength: 9 },
    )
    .map((parts) => parts.join(joiner));

describe('values, fuzzed', () => {
  const braces = madeOf(['{{', '}}', '{', '\\', ' ', 'a', '.', '{{b}}', '$&', '__proto__']);

  it('puts a value in as it is, and never reads it as a template', () =>
    holds(500, braces, (a) => {
      assert.equal(render('<{{a}}>', { a, b: 'wrong' }), `<${a}>`);
      assert.deepEqual(renderJson({ key: ['{{a}}'] }, { a, b: 'wrong' }), { key: [a] });
    }));

  it('gives back any text whose braces are escaped', () =>
    holds(500, braces, (text) => assert.equal(render(text.replaceAll('{{', '\\{{'), { a: 1, b: 2 }), text)));
});

describe('durations, fuzzed', () => {
  it('reads what it prints', () =>
    holds(500, fc.integer({ min: 0, max: 3650 * DAY }), (length) =>
      assert.equal(parseDuration(formatDuration(length)), length),
    ));

  it('gives whole milliseconds or nothing', () =>
    holds(1000, madeOf(['1', '999999999', '.', '5', ' ', 'h', 'min', 'ms', 'e', '-', 'and', ',']), (text) => {
      const length = parseDuration(text);
      assert.ok(length === undefined || (Number.isSafeInteger(length) && length >= 0 && !text.includes('-')));
    }));
});

describe('descriptions, fuzzed', () => {
  const phrases =
    `every|other|Friday|weekdays|morning|night|at 8|at 23:59|at 0|5pm|and|,|six hours|0 minutes|day|month|year|on the 31st|February 29
    |tomorrow|once|in 5 minutes|tell me if the price is|below|above|500 €|1.299 €|when a PDF lands in|Downloads|https://example.com|changes
    |run|\`npm test\`|"|except|UTC|between 9am and 5pm|jeden|Freitag|毎日|8時`.split(/\s*\|/);

  it('gives a sound automation, or says what it did not understand', () =>
    holds(
      150,
      madeOf(phrases, ' ').filter((text) => text.trim() !== ''),
      fc.constantFrom('en', 'de', 'ja', 'x y'),
      (text, locale) => {
        const { settings, notUnderstood } = readDescription(text, { now: Date.UTC(2027, 0, 6), locale });
        if (settings.when) checked(settings);
        else assert.notEqual(notUnderstood.length, 0);
      },
    ));
});

describe('the reader, fuzzed', () => {
  const sound = `name: &name Watch
when:
  feed: { url: "https://example.com/a", every: 15m }
only_when:
  - not: { value: feed.item.title, matches: 'v\\d+' }
do:
  steps:
    - id: one
      ask:
        prompt: |
          Read {{feed.item.content}}
    - { id: two, command: [echo, *name, "{{steps.one.result}}"] }
notify: { below: 5, currency: EUR }
`;
  const edit = fc.tuple(
    fc.nat(sound.length),
    fc.nat(30),
    madeOf([...':-{}[]"\'*&!#|>?\t\n ', '<<: ', '---\n', '{{', '__proto__: ', 'null']),
  );

  it('gives plain JSON, or problems that lie inside the text', () =>
    holds(500, edit, ([at, length, inserted]) => {
      const text = sound.slice(0, at) + inserted + sound.slice(at + length);
      const { value, problems } = readDefinition('automation', text);
      if (value) {
        assert.deepEqual(JSON.parse(JSON.stringify(value)), value);
        assert.doesNotMatch(sentenceOf(value), /undefined/);
        return;
      }
      assert.notEqual(problems.length, 0);
      for (const { line, column, message } of problems) {
        assert.ok(line >= 1 && line <= text.split(/\r\n?|\n/).length && column >= 1);
        assert.doesNotMatch(message, /undefined|\[object|: \?$/);
      }
    }));

  it('agrees with the YAML library on any text that it wrote', () =>
    holds(200, madeOf(['1.10', '007', 'yes', '~', 'null', ': ', '#', '\n', ' ', '"', 'C:\\']), (text) => {
      const file = stringify({ when: { app: {} }, do: { command: 'env', env: { A: text } } });
      assert.equal(checked(file).do.env.A, parse(file).do.env.A);
    }));
});
