import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '../../../src/engine/net/text.ts';
import { identify } from '../../../src/engine/triggers/feed/identity.ts';
import { readFeed } from '../../../src/engine/triggers/feed/parse.ts';
import { valuesOf } from '../../../src/engine/triggers/feed/values.ts';
import { eventsOf } from '../../support/events.ts';
import { SHARED_DATA } from '../../support/folders.ts';
import { startServer } from '../../support/http.ts';
import { startWatching } from '../../support/polled.ts';
import { until } from '../../support/until.ts';

const item = (title, date = '') =>
  `<item><guid>${title}</guid><title>${title}</title>${date && `<pubDate>${date}</pubDate>`}</item>`;
const rss = (...items) => `<rss version="2.0"><channel><title>News</title>${items.join('')}</channel></rss>`;
const titles = async ({ engine }) => (await eventsOf(engine, 'watch')).map(({ feed }) => feed.item.title);

/** The server answers with `site.answer`, which the test changes. */
async function startFeed(answer, settings = {}, options = {}) {
  const site = Object.assign(await startServer(() => site.answer), { answer });
  return { site, watch: await startWatching({ feed: { url: site.url, ...settings } }, options) };
}

async function itemsIn(content, type = null) {
  const bytes = Buffer.from(content);
  const url = 'https://site.test/blog/feed';
  const feed = readFeed({ bytes, type, url, text: await decodeText(bytes, type) });
  return identify(feed.entries).map(({ entry }) => valuesOf(entry, feed, url).feed.item);
}

describe('A feed', () => {
  it('in JSON tells ids apart that are 64-bit numbers, and says when it is broken', async () => {
    const items = '{"id":1234567890123456790,"title":"b"},{"id":1234567890123456789,"title":"a"}';
    const feed = `{"version":"https://jsonfeed.org/version/1.1","title":"News","items":[${items}]}`;
    assert.deepEqual(
      (await itemsIn(feed)).map(({ id }) => id),
      ['1234567890123456790', '1234567890123456789'],
    );
    await assert.rejects(itemsIn(feed.slice(0, -9)), /can't be read: .*JSON/);
  });

  const many = Array.from({ length: 500 }, (_, index) => item(`old ${index}`));
  const firstAnswers = {
    'is good': rss(...many),
    fails: { status: 503 },
    'is cut short': rss(...many.slice(0, 9)).replace('</channel></rss>', ''),
  };
  for (const [how, first] of Object.entries(firstAnswers)) {
    it(`of 500 items starts a run only for one that is added, if its first poll ${how}`, async () => {
      const { site, watch } = await startFeed(first);
      site.answer = rss(...many);
      await watch.poll();
      assert.deepEqual(await titles(watch), []);
      site.answer = rss(item('new'), ...many);
      await watch.poll();
      assert.deepEqual(await titles(watch), ['new']);
    });
  }

  it('runs shuffled, backdated and undated items once each, across a restart', async () => {
    const [a, b, old, undated] = [
      item('a', '2026-05-01'),
      item('b', '2026-06-01'),
      item('old', '1999-01-01'),
      item('undated'),
    ];
    const { site, watch } = await startFeed(rss(a));
    site.answer = rss(old, a, b);
    await watch.poll();
    await watch.restart();
    for (const items of [
      [b, undated, old],
      [undated, a, item('b', '2027-01-01'), old, undated],
    ]) {
      site.answer = rss(...items);
      await watch.poll();
    }
    assert.deepEqual(await titles(watch), ['old', 'b', 'undated']);
    assert.equal(site.requests.length, 4);
  });

  it('keeps items past max_items for the next poll, even if the feed drops them', async () => {
    const { site, watch } = await startFeed(rss(), { max_items: 2 });
    site.answer = rss(...['5', '4', '3', '2', '1'].map((title) => item(title)));
    await watch.poll();
    assert.deepEqual(await titles(watch), ['1', '2']);
    assert.match((await watch.row()).status, /^Checked at \d\d:\d\d, 3 more items wait$/);
    await watch.restart();
    site.answer = rss(item('6'));
    await watch.poll();
    await watch.poll();
    assert.deepEqual(await titles(watch), ['1', '2', '3', '4', '5', '6']);
  });

  it('keeps what a full queue has no room for', async () => {
    const { site, watch } = await startFeed(rss(), {}, { rest: { queue: { max_waiting: 1 } } });
    site.answer = rss(item('3'), item('2'), item('1'));
    for (const count of [1, 2, 3]) {
      await watch.poll();
      await watch.engine.finished('watch', count);
    }
    assert.deepEqual(await titles(watch), ['1', '2', '3']);
  });

  it('tells items apart that have no id and share a link', async () => {
    const linked = (title) => `<item><title>${title}</title><link>https://site.test/</link></item>`;
    const { site, watch } = await startFeed(rss(linked('first')));
    site.answer = rss(linked('second'), linked('first'));
    await watch.poll();
    assert.deepEqual(await titles(watch), ['second']);
  });

  it('asks only for changes, with the secrets that its headers name', async () => {
    const validators = { etag: '"v1"', 'last-modified': 'Sun, 03 Jan 2027 00:00:00 GMT' };
    const { site, watch } = await startFeed(
      { headers: validators, body: rss(item('a')) },
      { headers: { Authorization: 'Bearer {{secrets.KEY}}' } },
      { env: { UNPROMPTED_SECRET_KEY: 'k3y-value' } },
    );
    site.answer = { status: 304 };
    await watch.poll();
    const { headers } = site.requests[1];
    assert.deepEqual(
      [headers['if-none-match'], headers['if-modified-since'], headers.authorization],
      [...Object.values(validators), 'Bearer k3y-value'],
    );
    assert.match((await watch.row()).status, /^Checked/);
    assert.equal((await watch.engine.api.waitFor((await watch.engine.api.runNow('watch')).id)).result, 'a');
  });

  it('obeys Retry-After across a restart, backs off, and needs attention until it is back', async () => {
    const { site, watch } = await startFeed({ status: 429, headers: { 'retry-after': '3600' } });
    assert.equal((await watch.row()).problem, null);
    await watch.restart();
    site.answer = { status: 500 };
    await watch.skip(59);
    await watch.poll(1);
    await watch.skip(29);
    await watch.poll(1);
    assert.equal(site.requests.length, 3);
    assert.match((await watch.row()).problem, /answered 500.*Next try at/);
    site.answer = rss();
    await watch.poll(60);
    assert.equal((await watch.row()).problem, null);
  });

  it("is found from its site's address, through a redirect", async () => {
    let feed = rss(item('a'));
    const page =
      '<html><head><link rel="alternate" type="application/rss+xml" href="feed.xml"></head></html>';
    const site = await startServer(
      ({ url }) =>
        ({ '/': { status: 301, headers: { location: '/blog/' } }, '/blog/': page, '/blog/feed.xml': feed })[
          url
        ],
    );
    const watch = await startWatching({ feed: { url: site.url } });
    await watch.restart();
    feed = rss(item('b'), item('a'));
    await watch.poll();
    assert.deepEqual(await titles(watch), ['b']);
  });

  it('that is no feed needs attention, and holds up no other', async () => {
    let feed = rss();
    const site = await startServer(({ url }) => (url === '/good' ? feed : '<html>Log in</html>'));
    const watch = await startWatching({ feed: { url: [`${site.url}/bad`, `${site.url}/good`] } });
    await until(async () => /\/bad: .* neither a feed/.test((await watch.row()).problem));
    await until(
      () => watch.engine.services.store.value("SELECT count(*) FROM state WHERE name LIKE '%/check'") === 2,
    );
    feed = rss(item('a'));
    await watch.poll();
    await until(async () => (await titles(watch)).join() === 'a');
  });

  it('keeps its place across an edit, and starts afresh on another address or after a pause', async () => {
    const { site, watch } = await startFeed(rss(item('a')));
    const edit = async (feed, rest = {}) => {
      await watch.skip(1);
      await watch.checkedAfter(() => watch.engine.write({ watch: { when: { feed }, ...rest } }));
    };
    site.answer = rss(item('b'), item('a'));
    await edit({ url: site.url, every: '1h' });
    site.answer = rss(item('c'));
    const moved = { url: `${site.url}/other` };
    await edit(moved);
    await watch.engine.write({ watch: { when: { feed: moved }, enabled: false } });
    site.answer = rss(item('d'), item('c'));
    await edit(moved);
    assert.deepEqual([await titles(watch), site.requests.length], [['b'], 4]);
  });

  it('gives plain text, whole links and exact dates', async () => {
    const [fromRss] = await itemsIn(
      rss(`<item><title><![CDATA[Vec<T> &amp; AT&T]]></title><link>../a</link>
        <description>&lt;p&gt;One&lt;/p&gt;&lt;p&gt;Two&lt;/p&gt;</description>
        <pubDate>Mar, 15 Nov 2022 10:00:00 +0100</pubDate></item>`),
    );
    assert.deepEqual(
      [fromRss.title, fromRss.link, fromRss.content, fromRss.published],
      ['Vec<T> & AT&T', 'https://site.test/a', 'One\n\nTwo', '2022-11-15T09:00:00.000Z'],
    );
    const [fromAtom] =
      await itemsIn(`<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://cdn.test/x/">
      <entry><id>1</id><title type="html">&lt;b&gt;Bold&lt;/b&gt;</title><updated>2024-01-02T03:04:05</updated>
      <link rel="edit" href="no"/><link href="yes"/></entry></feed>`);
    assert.deepEqual(
      [fromAtom.title, fromAtom.link, fromAtom.published],
      ['Bold', 'https://cdn.test/x/yes', '2024-01-02T03:04:05'],
    );
  });

  it('that is not UTF-8 and names no encoding is refused', async () => {
    await assert.rejects(itemsIn(Buffer.from(rss(item('café')), 'latin1')), /names no encoding/);
  });
});

describe('Real feeds', () => {
  const folder = join(SHARED_DATA, 'feeds');
  if (!existsSync(folder)) return void it.skip(`are not read, as ${folder} is absent`);
  for (const { file, itemCount, firstTitle } of JSON.parse(
    readFileSync(join(folder, 'expected.json'), 'utf8'),
  )) {
    it(`${file} reads right`, async () => {
      const type = file === 'uolNoticias.rss' ? 'text/xml; charset=ISO-8859-1' : null;
      const items = await itemsIn(readFileSync(join(folder, file)), type);
      assert.deepEqual([items.length, items[0].title], [itemCount, firstTitle ?? '']);
      assert.ok(items.every(({ link }) => link === '' || URL.canParse(link)));
      assert.doesNotMatch(JSON.stringify(items), /\uFFFD|<\/p>|&amp;/);
    });
  }
});
