import assert from 'node:assert/strict';
import fc from 'fast-check';
import {
  moveByKey,
  ROW_HEIGHT,
  rowsInView,
  topShowing,
} from '../../../webview-ui/results/history/row-window.ts';
import { heightsOf, seriesOf } from '../../../webview-ui/results/history/series.ts';

describe("the history's rows", () => {
  it('draws a row that was scrolled to, and few others, among 100,000', () => {
    const viewports = fc.record({
      top: fc.nat(100_000 * ROW_HEIGHT),
      height: fc.integer({ min: 100, max: 2000 }),
    });
    const property = fc.property(fc.nat(99_999), viewports, (row, { top: from, height }) => {
      const top = topShowing(row, { top: from, height });
      const { start, end } = rowsInView({ top, height }, 100_000);
      assert.ok(top <= row * ROW_HEIGHT && (row + 1) * ROW_HEIGHT <= top + height);
      assert.ok(start <= row && row < end && end - start < 70);
    });
    fc.assert(property, { seed: 5 });
  });

  it('moves by key, within the list', () => {
    const keys = ['ArrowUp', 'ArrowDown', 'PageUp', 'PageDown', 'Home', 'End', 'a'];
    assert.deepEqual(
      keys.map((key) => moveByKey(key, 3, 50, 10)),
      [2, 4, 0, 13, 0, 49, undefined],
    );
  });
});

describe("the history's charts", () => {
  const run = (fields) => ({ key: 'home:a', watched: null, tokens: null, started_at: null, ...fields });

  it('plots what at least two runs have, oldest first', () => {
    const [series, ...others] = seriesOf([run({ watched: 0, tokens: 5 }), run(), run({ watched: 520 })]);
    assert.deepEqual(
      [series.title, series.points.map(({ value }) => value), others],
      ['Watched value', [520, 0], []],
    );
  });

  it('does not join the watched values of two automations', () => {
    assert.deepEqual(seriesOf([run({ watched: 1 }), run({ watched: 2, key: 'home:b' })]), []);
  });

  it('starts bars at zero, and gives a line its own range', () => {
    const heights = (shape, ...values) => heightsOf({ shape, points: values.map((value) => ({ value })) });
    assert.deepEqual(heights('bars', 50, 100), [0.5, 1]);
    assert.deepEqual(heights('line', -10, 0, 10), [0, 0.5, 1]);
    assert.deepEqual(
      [heights('line', 7, 7), heights('bars', 0, 0)],
      [
        [0.5, 0.5],
        [0, 0],
      ],
    );
  });
});
