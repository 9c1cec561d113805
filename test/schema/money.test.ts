import assert from 'node:assert/strict';
import fc from 'fast-check';
import { formatAmount, parseAmounts } from '../../src/schema/money.ts';

const read = (text) => parseAmounts(text).map(({ value, currencies }) => [value, currencies[0]]);

describe('Amounts of money', () => {
  it('are read as people around the world write them', () => {
    const cases = {
      '500 €': [500, 'EUR'],
      '€500': [500, 'EUR'],
      '$1,299.99': [1299.99, 'USD'],
      '1.299,99 €': [1299.99, 'EUR'],
      '1 299,99 €': [1299.99, 'EUR'],
      '499,- €': [499, 'EUR'],
      '19,9 euros': [19.9, 'EUR'],
      "CHF 1'299.50": [1299.5, 'CHF'],
      '5万円': [50_000, 'JPY'],
      '1億2千万円': [120_000_000, 'JPY'],
      '5万5000円': [55_000, 'JPY'],
      '１，９８０円': [1980, 'JPY'],
      '3.5万元': [35_000, 'CNY'],
      '₹1,23,456': [123_456, 'INR'],
      '£1.5k': [1500, 'GBP'],
      '$2 million': [2e6, 'USD'],
      '$5 CAD': [5, 'CAD'],
      'R$ 49,90': [49.9, 'BRL'],
      '$1,299': [1299, 'USD'],
      'Rp 15.000': [15_000, 'IDR'],
      '-$3.50': [-3.5, 'USD'],
      '$.99': [0.99, 'USD'],
      '500 usd': [500, 'USD'],
      '500kr': [500, 'SEK'],
      '0.125 BTC': [0.125, 'BTC'],
      '1.234.567 €': [1_234_567, 'EUR'],
      '1\u2009299 €': [1299, 'EUR'],
      'PS5 499 €': [499, 'EUR'],
      "CHF1'299": [1299, 'CHF'],
      '1.299,- €': [1299, 'EUR'],
      'AU $499': [499, 'AUD'],
      'CAD $499': [499, 'CAD'],
      '$499 (CAD)': [499, 'CAD'],
      'A $20 T-shirt': [20, 'USD'],
      '5e-05 BTC': [0.00005, 'BTC'],
      '–5°C': [-5, undefined],
      '12.5': [12.5, undefined],
    };
    for (const [text, amount] of Object.entries(cases))
      assert.deepEqual(read(`It is ${text}, I hear.`), [amount], text);
  });

  it('keep their places in the text', () => {
    const text = 'was 600 €, now 2 $480 ones';
    assert.deepEqual(
      parseAmounts(text).map(({ start, end }) => text.slice(start, end)),
      ['600 €', '2', '$480'],
    );
  });

  it('say when digits or a sign can be read in two ways', () => {
    const [euros, dollars] = parseAmounts('1.299 € or $5');
    assert.deepEqual([euros.value, euros.doubt], [undefined, '"1.299 €" could mean 1299 or 1.299']);
    assert.equal(dollars.currency, undefined);
    assert.ok(dollars.currencies.includes('CAD'));
  });

  it('have no value if a scale or cents follow that were not read', () => {
    for (const text of ['$1.2B', '$1.2 trillion', '$5 M', '€1,2 Mio', '499€99', '$19⁹⁹']) {
      const [{ value, doubt }] = parseAmounts(text);
      assert.deepEqual([value, doubt], [undefined, `"${text}" is not written out in full`]);
    }
  });

  it('are not seen in names, versions, dates or words that are also codes', () => {
    assert.deepEqual(read('RTX4090 v1.2.3 on 31.01.2027, the 5th'), []);
    assert.deepEqual(read('try 5 times'), [[5, undefined]]);
  });

  it('read back as they are printed', () => {
    assert.deepEqual([formatAmount(520, 'EUR'), formatAmount(1299.9, 'usd')], ['520 €', '$1,299.90']);
    const currency = fc.constantFrom('EUR', 'USD', 'GBP', 'CHF', 'INR');
    fc.assert(
      fc.property(fc.integer({ min: -1e9, max: 1e9 }), currency, (cents, code) =>
        assert.deepEqual(read(formatAmount(cents / 100, code)), [[cents / 100, code]]),
      ),
      { seed: 4, numRuns: 1000 },
    );
  });
});
