import assert from 'node:assert/strict';
import { importReport } from '../../src/views/actions/reports.ts';
import { readInput } from '../../src/views/actions/workflow-input.ts';
import { statusText } from '../../src/views/status-text.ts';
import { gistOf, shortTime } from '../../src/views/wording.ts';

describe('a short time', () => {
  const now = new Date(2027, 2, 27, 23, 30);
  for (const [local, expected] of [
    ['2027-03-27T08:05', '08:05'],
    ['2027-03-28T00:10', 'tomorrow 00:10'],
    ['2027-03-26T23:59', 'yesterday 23:59'],
    ['2027-04-02T08:00', 'Fri 08:00'],
    ['2027-04-03T08:00', '3 Apr 08:00'],
    ['2027-03-24T08:00', '24 Mar 08:00'],
    ['2028-01-01T08:00', '1 Jan 2028 08:00'],
  ]) {
    it(`reads "${expected}"`, () => assert.equal(shortTime(new Date(local).toISOString(), now), expected));
  }
});

describe("a run's gist", () => {
  const gist = (result, model = null) => gistOf({ result, model, error: null, detail: null });

  it("has neither a model's Markdown marks nor a terminal's codes", () => {
    assert.equal(gist('## News\n- **one**', 'm'), 'News one');
    assert.equal(gist('\x1b[32mok\x1b[0m a | **b**'), 'ok a | **b**');
    assert.equal(gist({ price: 5, sold: false }), 'price: 5, sold: false');
  });
});

describe('the status bar', () => {
  const idle = { computer: 'desk', running: 0, problems: [] };
  const row = (name, rest) => ({ name, enabled: true, state: 'on', running: 0, next_run: null, ...rest });
  const due = (name, year) => row(name, { next_run: new Date(year, 0, 1).toISOString() });

  it('names the soonest run, unless something is running', () => {
    const rows = [due('Late', 2999), due('Soon', 2998)];
    assert.equal(statusText(rows, idle).text, '$(calendar) Soon 1 Jan 2998 00:00');
    assert.equal(
      statusText([...rows, row('Busy', { running: 1 })], { ...idle, running: 1 }).text,
      '$(loading~spin) Busy',
    );
    assert.equal(statusText(rows, { ...idle, running: 3 }).text, '$(loading~spin) 3 running');
  });

  it('counts failures and problems, but not those of paused automations', () => {
    const last_run = { status: 'failed' };
    const rows = [
      row('A', { last_run }),
      row('B', { last_run, enabled: false, state: 'paused' }),
      row('C', { state: 'needs_approval' }),
    ];
    const { text } = statusText(rows, { ...idle, problems: ['The disk is full'] });
    assert.equal(text, '$(zap) 1 on $(error) 1 failed $(warning) 2');
  });
});

describe("a workflow's typed input", () => {
  it('is read as its type', () => {
    assert.deepEqual(readInput('string', '007'), { value: '007' });
    assert.deepEqual(readInput('number', ' 1.5 '), { value: 1.5 });
    assert.deepEqual(readInput('boolean', 'false'), { value: false });
    assert.deepEqual(readInput('list', '["a"]'), { value: ['a'] });
  });

  it('is refused with an example where it does not fit', () => {
    for (const [type, text] of [
      ['number', '1,5'],
      ['number', '1e999'],
      ['integer', '1.5'],
      ['object', '[]'],
    ]) {
      assert.match(readInput(type, text).problem, /such as/);
    }
  });
});

describe("an import's report", () => {
  it('says what is new, what clashes and what is left behind', () => {
    const item = (id, outcome, rest) => ({
      kind: 'automation',
      id,
      name: id,
      outcome,
      notes: [],
      secrets: [],
      ...rest,
    });
    const report = importReport('Plan', [
      item('b', 'clash'),
      item('a', 'add', { notes: ['Its sound is left out'], secrets: ['A_TOKEN'] }),
    ]);
    assert.match(report, /^New\n +a \(automation a\)\n.*sound.*\n.*A_TOKEN\n\nDifferent.*\n +b /m);
  });
});
