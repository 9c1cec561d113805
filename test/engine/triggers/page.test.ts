import assert from 'node:assert/strict';
import { differenceOf } from '../../../src/engine/triggers/page/difference.ts';
import { eventsOf } from '../../support/events.ts';
import { startServer } from '../../support/http.ts';
import { startWatching } from '../../support/polled.ts';

const shop = (stock, visitors = 1) => ({
  headers: { 'content-type': 'text/html' },
  body: `<title>Shop</title><script>nonce=${Math.random()}</script><h1>Kettle</h1>
    <p class="stock" id="${Math.random()}">${stock}</p><p>${visitors} watching</p>`,
});
const changes = async ({ engine }) => (await eventsOf(engine, 'watch')).map(({ page }) => page);

async function startPage(answer, settings = {}, rest = {}) {
  const site = Object.assign(await startServer(() => site.answer), { answer });
  return {
    site,
    watch: await startWatching({ page: { url: site.url, every: '15m', ...settings } }, { rest }),
  };
}

describe('A page', () => {
  it('fires when its text changes, not its markup, and gives the difference across a restart', async () => {
    const { site, watch } = await startPage(shop('Sold out'));
    site.answer = shop(' <b>Sold</b>\r\n out');
    await watch.poll();
    await watch.restart();
    site.answer = shop('In stock');
    await watch.poll();
    await watch.poll();
    assert.deepEqual(await changes(watch), [
      {
        title: 'Shop',
        url: `${site.url}/`,
        text: 'Kettle\nIn stock\n1 watching',
        diff: '  Kettle\n- Sold out\n+ In stock\n  1 watching',
        added: ['In stock'],
        removed: ['Sold out'],
      },
    ]);
  });

  it('watches only the selected part, and takes neither its absence nor an error for a change', async () => {
    const { site, watch } = await startPage(shop('Sold out'), { selector: '.stock' });
    for (const answer of [shop('Sold out', 2), { status: 500, body: 'Oops' }, '<p>Are you a robot?</p>']) {
      site.answer = answer;
      await watch.poll(60);
    }
    assert.match((await watch.row()).problem, /Nothing on the page matches the selector ".stock"/);
    site.answer = shop('In stock', 3);
    await watch.poll(60);
    assert.deepEqual(
      (await changes(watch)).map(({ diff }) => diff),
      ['- Sold out\n+ In stock'],
    );
  });

  for (const [notify, texts] of [
    [{ below: 500, currency: 'EUR' }, ['520 €', '480 €', '', '510 €']],
    ['available', ['Sold out', 'In stock', '', 'Sold out']],
  ]) {
    it(`with no action is judged by what it says now, not by "${texts[0]}"`, async () => {
      const { site, watch } = await startPage(shop(texts[0]), {}, { notify });
      for (const text of texts.slice(1)) {
        site.answer = shop(text);
        await watch.poll();
      }
      const runs = await watch.engine.history('watch');
      assert.deepEqual(
        runs.map(({ notified }) => notified),
        [true, false, false],
      );
    });
  }

  it('takes a new selector for no change', async () => {
    const { site, watch } = await startPage(shop('Sold out'), { selector: '.stock' });
    await watch.skip(1);
    await watch.checkedAfter(() =>
      watch.engine.write({ watch: { when: { page: { url: site.url, selector: 'h1' } } } }),
    );
    assert.deepEqual(await changes(watch), []);
    assert.equal((await watch.engine.run('watch')).result, 'Kettle');
  });

  it('of JSON shows the field that changed', async () => {
    const json = (version) => ({
      headers: { 'content-type': 'application/json' },
      body: `{"name":"x","version":${version}}`,
    });
    const { site, watch } = await startPage(json(1));
    site.answer = json(2);
    await watch.poll();
    assert.deepEqual((await changes(watch))[0].added, ['  "version": 2']);
  });

  it('that is rewritten whole still gives its difference', () => {
    const lines = (word) => Array.from({ length: 600 }, (_, index) => `${word} ${index}`);
    const { added, removed } = differenceOf(
      ['kept', ...lines('old')].join('\n'),
      ['kept', ...lines('new')].join('\n'),
    );
    assert.deepEqual([added, removed], [lines('new'), lines('old')]);
  });
});
