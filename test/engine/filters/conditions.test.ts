import assert from 'node:assert/strict';
import { homedir, hostname } from 'node:os';
import { join } from 'node:path';
import { judgeAtOnce } from '../../../src/engine/filters/conditions.ts';
import { node, startEngine } from '../../support/engine.ts';
import { fakeTime } from '../../support/fake-clock.ts';
import { startModelServer } from '../../support/model-server.ts';
import { runOne } from '../../support/runs.ts';
import { until } from '../../support/until.ts';

const judged = (conditions, values, now = 0, zone = 'UTC') =>
  judgeAtOnce([conditions].flat(), values, { now, zone });
const holds = (test, v) => judged({ value: 'v', ...test }, { v, other: 'a.c' }).outcome === 'holds';

describe('Only When', () => {
  it('compares values with each operator', () => {
    const cases = [
      [{ contains: 'straße' }, ['In der STRASSE', ['x', 'Straße 1']], ['street', undefined]],
      [{ contains: 'café' }, ['CAFE\u0301'], ['cafe']],
      [{ contains_any: ['a', 'b'] }, ['B'], ['c']],
      [{ contains_all: ['a', 'b'] }, ['ba', ['a', 'b']], ['a']],
      [{ equals: 'Bug' }, ['bug', ' BUG\n', ['x', 'bug']], ['bugs', undefined, 5]],
      [{ equals: 1 }, [1, '1.0'], ['', true, 10]],
      [{ equals: '1.10' }, ['1.10', 1.1], ['1.1']],
      [{ equals: false }, [false, 'False'], [0, undefined]],
      [{ equals: '{{other}}' }, ['A.C'], ['abc']],
      [{ matches: String.raw`^v\d+\.0\.0$` }, ['V2.0.0', ['x', 'v1.0.0']], ['v2.0.1', undefined]],
      [{ matches: String.raw`^\p{L}+$` }, ['żółć'], ['a1']],
      [{ matches: String.raw`a\-b` }, ['a-b'], ['ab']],
      [{ matches: '^{{other}}$' }, ['a.c'], ['abc']],
      [{ glob: ['*.pdf', '!draft*'] }, ['/a/.b/C.PDF'], ['/a.pdf/b', '/a/draft.pdf', [], undefined]],
      [{ glob: ['src/**/*.ts'] }, ['src/a.ts', '/p/src/a/b.ts'], ['lib/src/a.ts']],
      [{ glob: ['* (copy).@(txt|md)'] }, ['/a/b (copy).txt'], ['/a/b copy.txt']],
      [{ glob: ['~/notes/*'] }, [join(homedir(), 'notes/a')], ['/elsewhere/notes/a']],
      [{ above: 9 }, [10, '10', '1.299,99 €'], [9, '-20']],
      [{ below: 500 }, ['$499.99'], ['$1,299']],
      [{ exists: true }, ['', 0, false], [undefined, null]],
      [{ exists: false }, [undefined], ['x']],
    ];
    for (const [test, yes, no] of cases)
      assert.deepEqual(
        [...yes, ...no].map((v) => holds(test, v)),
        [...yes.map(() => true), ...no.map(() => false)],
        JSON.stringify(test),
      );
  });

  it("reads the hours in the automation's zone, also past midnight", () => {
    const at = (between, time, zone) =>
      judged({ between }, {}, Date.parse(`2027-01-04T${time}Z`), zone).outcome;
    assert.deepEqual(
      ['08:59', '09:00', '17:00'].map((time) => at('09:00-17:00', time)),
      ['fails', 'holds', 'fails'],
    );
    assert.deepEqual(
      ['23:00', '05:59', '12:00'].map((time) => at('22:00-06:00', time)),
      ['holds', 'holds', 'fails'],
    );
    assert.equal(at('09:00-17:00', '01:00', 'Asia/Tokyo'), 'holds');
  });

  it('knows this computer', () => {
    assert.equal(judged({ computer: hostname().toUpperCase() }, {}).outcome, 'holds');
    assert.equal(judged({ computer: `not-${hostname()}` }, {}).outcome, 'fails');
  });

  it('narrows a list to what its globs match, but not under not', () => {
    const paths = ['/w/a.md', '/w/b.txt', '/w/docs/c.pdf', '/w/old/docs/d.pdf'];
    const event = { folder: { path: '/w', changed_paths: paths }, text: paths.join('\n') };
    const glob = (pattern) => ({ value: 'folder.changed_paths', glob: [pattern] });
    const left = (condition) => judged(condition, event).values.folder.changed_paths;
    assert.deepEqual(left(glob('docs/*')), ['/w/docs/c.pdf']);
    assert.deepEqual(left({ any: [glob('*.txt'), glob('*.md')] }), ['/w/a.md', '/w/b.txt']);
    assert.deepEqual(left({ not: { not: glob('*.md') } }), paths);
    assert.equal(judged(glob('*.md'), event).values.text, '/w/a.md');
    const many = Array.from({ length: 20_000 }, (_, index) => `/w/${index}.${index % 2 ? 'md' : 'txt'}`);
    assert.equal(
      judged(glob('**/*.md'), { folder: { changed_paths: many } }).values.folder.changed_paths.length,
      10_000,
    );
  });

  it('breaks off a pattern that takes too long', () => {
    assert.throws(() => holds({ matches: '^(a+)+$' }, `${'a'.repeat(60)}!`), /longer than 100ms/);
    assert.throws(() => holds({ matches: 'a*a*a*a*b' }, 'a'.repeat(5000)), /longer than 100ms/);
    assert.throws(() => holds({ glob: ['*a*a*a*a*a*a*a*b'] }, 'a'.repeat(250)), /longer than 100ms/);
  });

  it('names the condition and the value that it saw in a skip', async () => {
    const { run } = await runOne({ only_when: { value: 'sse.data', contains: 'v2' } }, { data: 'v1.9' });
    assert.deepEqual([run.status, run.reason], ['skipped', 'filtered']);
    assert.equal(run.detail, 'It runs only when sse.data contains "v2", but saw "v1.9"');
  });

  it("fails the run for what it can't evaluate, also under not", async () => {
    const cases = [
      [{ value: 'sse.data', above: 5 }, /"lots" is not a number/],
      [{ value: 'sse.data.size', below: 5 }, /there is no sse.data.size/],
      [{ command: 'no-such-program-here' }, /not found/],
      [{ command: node('process.exit(127)') }, /code 127/],
    ];
    for (const [not, cause] of cases) {
      const { run } = await runOne({ only_when: { not } }, { data: 'lots' });
      assert.deepEqual([run.status, run.reason], ['failed', 'condition_error']);
      assert.match(run.error, cause);
    }
  });

  it('runs commands in order, with their values and secrets, and only those that it needs', async () => {
    const check = {
      command: node('process.exit(process.env.K + process.argv[1] === "key-1go" ? 0 : 1)', '{{sse.data}}'),
      env: { K: '{{secrets.K}}' },
    };
    const options = { env: { UNPROMPTED_SECRET_K: 'key-1' } };
    const passed = await runOne(
      { only_when: { any: [check, { command: 'no-such-program-here' }] } },
      { ...options, data: 'go' },
    );
    assert.equal(passed.run.result, 'go');
    const guarded = await runOne(
      { only_when: [check, { value: 'sse.data', above: 1 }] },
      { ...options, data: 'stay' },
    );
    assert.match(guarded.run.detail, /succeeds, but saw exit code 1$/);
  });

  it('calls no model in 48 slots whose check is false, and explains the skips', async () => {
    const [model, time] = [await startModelServer(), fakeTime()];
    const only_when = { shell: 'exit 1' };
    const a = { when: { schedule: { every: '1s' } }, only_when, do: { ask: { prompt: 'Anything new?' } } };
    const engine = await startEngine({ time, files: model.files, automations: { a } });
    for (let slot = 1; slot <= 48; slot++) {
      await time.pass(1000);
      await until(async () => (await engine.finished('a'))[0].count === slot);
    }
    const history = await engine.history('a');
    assert.deepEqual(
      history.map(({ count, detail }) => [count, detail]),
      [[48, 'It runs only when exit 1 succeeds, but saw exit code 1']],
    );
    assert.equal(model.requests.length, 0);
  });
});
