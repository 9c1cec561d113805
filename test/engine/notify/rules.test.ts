import assert from 'node:assert/strict';
import { readFlag, readPrice } from '../../../src/engine/notify/readings.ts';
import { node, startEngine } from '../../support/engine.ts';
import { startModelServer } from '../../support/model-server.ts';
import { ANY_EVENT, runWith } from '../../support/runs.ts';

const FAIL = 'FAIL';
const echo = {
  steps: [{ id: 'fail', stop: 'failed', if: { value: 'text', equals: FAIL } }],
  output: '{{text}}',
};

async function runsOf(engine, texts) {
  const runs = [];
  for (const text of texts) runs.push(await runWith(engine, 'a', { text }));
  assert.ok(runs.every(({ notify_reason }) => notify_reason));
  return runs;
}

/** The runs of an automation whose results are `texts`, one after another. */
const withResults = async (notify, texts, more = {}) =>
  runsOf(await startEngine({ automations: { a: { ...ANY_EVENT, do: echo, notify, ...more } } }), texts);

async function withAnswers(notify, replies, action = { ask: { prompt: 'Look' } }) {
  const model = await startModelServer(replies.map((json) => ({ json })));
  const engine = await startEngine({
    files: model.files,
    automations: { a: { ...ANY_EVENT, do: action, notify } },
  });
  const runs = await runsOf(
    engine,
    replies.map(() => ''),
  );
  assert.equal(model.requests.length, replies.length);
  return { runs, requests: model.requests };
}

const sent = (runs) => runs.map(({ notified }) => Number(notified)).join('');

describe('Notify rules', () => {
  it('report each failure under on_failure, the second in a row under others, and none under never', async () => {
    const texts = ['ok', FAIL, 'ok', FAIL, FAIL];
    assert.equal(sent(await withResults('on_failure', texts)), '01011');
    assert.equal(sent(await withResults('always', texts)), '10101');
    assert.equal(sent(await withResults('never', texts)), '00000');
  });

  it('report a failure at once when its retries, or those of its step, are used up', async () => {
    const retry = { attempts: 2, after: '1ms' };
    for (const more of [
      { retry },
      { do: { steps: [{ id: 'try', command: node('process.exit(1)'), retry }] } },
    ]) {
      const [run] = await withResults('on_change', [FAIL], more);
      assert.deepEqual([run.notified, run.notify_reason], [true, 'It failed after 2 attempts']);
    }
  });

  it('take the first success as the baseline of on_change, and look past failures and key order', async () => {
    assert.equal(
      sent(
        await withResults('on_change', ['a', 'a', FAIL, 'a', 'A', 'a', '{"x":1,"y":2}', '{"y":2, "x":1}']),
      ),
      '00001110',
    );
  });

  it('remember across a restart, and start afresh when the rule is edited', async () => {
    const a = { ...ANY_EVENT, notify: { below: 500 } };
    const engine = await startEngine({ automations: { a } });
    const runs = await runsOf(engine, ['400']);
    const again = await engine.restart();
    runs.push(...(await runsOf(again, ['400'])));
    await again.write({ a: { ...a, notify: { below: 450 } } });
    assert.equal(sent([...runs, ...(await runsOf(again, ['400']))]), '101');
  });

  it('notify when an amount crosses the limit or changes beyond it, and say why', async () => {
    const runs = await withResults({ below: 500, currency: 'EUR' }, [
      '520 €',
      '480 €',
      '480,00 EUR',
      'no idea',
      '$300',
      '480 €',
      '479',
      '500 €',
      '479',
    ]);
    assert.equal(sent(runs), '010000101');
    assert.deepEqual(
      runs.slice(0, 5).map(({ notify_reason, watched }) => [notify_reason, watched]),
      [
        ['520 € is not below 500 €', 520],
        ['480 € is below 500 €', 480],
        ['480 € is still below 500 €', 480],
        ['No amount was found in the result', null],
        ['$300 is in another currency than EUR, so it was not compared', null],
      ],
    );
    assert.equal(sent(await withResults({ above: 90 }, ['Disk at 85%', 'Disk at 93%'])), '01');
  });

  it('notify when something becomes available', async () => {
    assert.equal(
      sent(
        await withResults('available', [
          'Sold out',
          'In stock',
          'in stock!',
          '???',
          'true',
          'false',
          '{"available":true}',
        ]),
      ),
      '0100001',
    );
  });

  it('ask a model for the amount in the same call as its answer', async () => {
    const answer = 'Down from 600 € to 480 €, plus 5 € shipping';
    const { runs } = await withAnswers({ below: 500, currency: 'EUR' }, [
      { answer, notify_amount: '480 EUR' },
      { answer: 'Only shipping is listed: 5 €', notify_amount: null },
    ]);
    assert.deepEqual(
      [sent(runs), runs[0].result, runs[1].notify_reason],
      ['10', answer, 'The model found no amount'],
    );
  });

  it("read a model's three decimals as it was asked to write them", async () => {
    const { runs } = await withAnswers({ below: 1.8, currency: 'EUR' }, [
      { answer: 'Diesel', notify_amount: '1.799 EUR' },
    ]);
    assert.equal(runs[0].notify_reason, '1.799 € is below 1.80 €');
  });

  it('ask for the currency of a price that is returned without one', async () => {
    const ask = { prompt: 'Look', returns: { price: 'number' } };
    const { runs } = await withAnswers(
      { below: 500, currency: 'EUR' },
      [{ price: 480, notify_amount: '480 USD' }],
      { ask },
    );
    assert.match(runs[0].notify_reason, /another currency/);
  });

  it('read the words of a model that ignores the form', async () => {
    const model = await startModelServer('It costs 480 € today.');
    const a = { ...ANY_EVENT, do: { ask: { prompt: 'Look' } }, notify: { below: 500, currency: '€' } };
    const [run] = await runsOf(await startEngine({ files: model.files, automations: { a } }), ['']);
    assert.equal(run.notify_reason, '480 € is below 500 €');
  });

  it('read an answer with a raw line break in it, and "yes" for true', async () => {
    const model = await startModelServer('{\n"answer": "Back\nat last", "notify_available": "Yes"}');
    const a = { ...ANY_EVENT, do: { ask: { prompt: 'Look' } }, notify: 'available' };
    const [run] = await runsOf(await startEngine({ files: model.files, automations: { a } }), ['']);
    assert.deepEqual([run.result, run.notified], ['Back\nat last', true]);
  });

  it('ask only the step that gives the result', async () => {
    const model = await startModelServer(['Notes', { json: { answer: 'Yes', notify_available: true } }]);
    const steps = ['first', 'last'].map((id) => ({ id, ask: { prompt: id } }));
    const engine = await startEngine({
      files: model.files,
      automations: { a: { ...ANY_EVENT, do: { steps }, notify: 'available' } },
    });
    assert.equal(sent(await runsOf(engine, [''])), '1');
    assert.deepEqual(
      model.requests.map(({ system }) => system.includes('notify_available')),
      [false, true],
    );
  });

  it("do not count a model's rewording as a change, and compare with what was last told", async () => {
    const { runs, requests } = await withAnswers('on_change', [
      'It opens at nine',
      { answer: 'Opening time: 9:00', notify_changed: false },
      { answer: 'It opens at ten', notify_changed: true },
    ]);
    assert.equal(sent(runs), '001');
    assert.match(requests[2].system, /It opens at nine/);
  });

  it('compare the values of returns', async () => {
    const ask = { prompt: 'Look', returns: { version: 'string', price: 'number' } };
    const replies = [
      { version: 'V1', price: 5 },
      { price: 5, version: 'v1' },
      { version: 'v1', price: 4 },
    ];
    assert.equal(sent((await withAnswers('on_change', replies, { ask })).runs), '001');
    assert.equal(sent((await withAnswers({ below: 5 }, replies, { ask })).runs), '001');
  });

  it('tell of a significant thing once, and of the next one too', async () => {
    const reply = (notify_significant, notify_changed) => ({
      answer: 'News',
      notify_significant,
      notify_changed,
    });
    assert.equal(
      sent(
        (await withAnswers('significant', [reply(false), reply(true), reply(true, false), reply(true, true)]))
          .runs,
      ),
      '0101',
    );
  });

  it('never guess an amount', () => {
    const amountIn = (result) => readPrice(result, 'EUR').value?.amount ?? readPrice(result, 'EUR').problem;
    assert.equal(amountIn('2 left at 480 € (about $520)'), 480);
    assert.equal(amountIn({ price: 480, stock: 2, currency: 'eur' }), 480);
    assert.match(amountIn({ price: 480, currency: 'USD' }), /another currency/);
    assert.match(amountIn('was 600 €, now 480 €'), /several amounts/);
    assert.match(amountIn('1.299 €'), /could mean 1299 or 1.299/);
    assert.match(amountIn('Diesel 1,799 €'), /could mean 1799 or 1.799/);
    for (const name of ['usd', 'price_usd', 'priceUsd'])
      assert.match(amountIn({ [name]: 480 }), /another currency/);
    assert.deepEqual(['Price: 480', '480,50', { bitcoin: { eur: 480 } }].map(amountIn), [480, 480.5, 480]);
    assert.deepEqual(['\u001B[32m€480\u001B[0m', '1&nbsp;299 €'].map(amountIn), [480, 1299]);
    for (const stated of [{ priceCurrency: 'USD' }, { currency_code: 'USD' }, { currency: { code: 'USD' } }])
      assert.match(amountIn({ price: 480, ...stated }), /another currency/);
    assert.equal(readPrice({ status: 503 }, undefined).value.amount, 503);
    const noPrices = [
      { error: 404 },
      { code: 429 },
      { price_cents: 48_000 },
      '',
      { price: null },
      { a: 1, b: 2 },
      { error: 'Not found', status: 404 },
      '403 Forbidden',
    ];
    for (const result of [...noPrices, 'I found no price for the iPhone 15', '450 Ft', 'R 450'])
      assert.match(amountIn(result), /No amount/);
  });

  it('does not take the number in a name for thousands', () => {
    assert.match(readPrice('iPhone 15 799 €', 'EUR').problem, /could mean 15799 or 799/);
    for (const text of ['pixel 8 499,99 €', 'Order #12 499 €', 'Mark-2 499 EUR', 'Айфон 15 799\u00a0€'])
      for (const currency of ['EUR', undefined])
        assert.match(readPrice(text, currency).problem, /could mean/);
    const plain = {
      '15 799 €': 15_799,
      'Sofa: 15 799 €': 15_799,
      'Sofa\n15 799 €': 15_799,
      'Sofa 15\u202f799 €': 15_799,
      'Sofa €15 799': 15_799,
      'Sofa 15 099 €': 15_099,
      'The sofa costs 15 799 €': 15_799,
      'Le prix est de 15 799 €': 15_799,
      'iPhone 15 1 299 €': 1299,
      'iPhone 15: 799 €': 799,
    };
    for (const [text, amount] of Object.entries(plain))
      assert.equal(readPrice(text, 'EUR').value?.amount, amount, text);
  });

  const flags = [
    [
      'available',
      true,
      ['Version 2.0 is available', 'Non-stick pan in stock', 'In stock, no fees', 'Available today'],
    ],
    [
      'available',
      false,
      ['**Available:** No', '"available" : false,', 'Available: none', 'Neither is available'],
    ],
    [
      'available',
      undefined,
      [
        'Yes, it is sold out',
        'No longer sold out',
        'Unable to verify it is in stock',
        'There are no tickets for the Friday show available',
        'Available March 3',
        'Get back in stock notifications',
        'Available: N/A',
      ],
    ],
    ['significant', false, ['Significant changes: none', 'Non-significant']],
    ['significant', undefined, ['There were no changes that I would call significant']],
  ];
  for (const [flag, value, texts] of flags)
    it(`read ${flag} as ${value} in "${texts[0]}" and the like`, () => {
      for (const text of texts) assert.equal(readFlag(text, flag).value, value, text);
    });

  it('never guess availability', () => {
    const read = (...results) => results.map((result) => readFlag(result, 'available').value);
    assert.deepEqual(read('Yes, 3 left', 'https://schema.org/InStock', '3', { in_stock: true }), [
      true,
      true,
      true,
      true,
    ]);
    assert.deepEqual(
      read(
        'Not currently available',
        "It isn't in stock",
        'Unavailable',
        '0 in stock',
        { success: true, stock: 0 },
        'Available: no',
        '0',
        'Sold out. Email me when available',
      ),
      Array(8).fill(false),
    );
    assert.deepEqual(
      read(
        'Red is sold out, blue is in stock',
        'Available soon',
        'Error 503',
        '',
        'Available for pre-order',
        'Back in stock on Monday',
        { sold_out: true },
      ),
      Array(7).fill(undefined),
    );
  });
});
