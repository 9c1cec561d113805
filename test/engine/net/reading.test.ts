import assert from 'node:assert/strict';
import fc from 'fast-check';
import { readableText } from '../../../src/engine/net/html.ts';
import { parseOutsideJson } from '../../../src/engine/net/json.ts';
import { decodeText } from '../../../src/engine/net/text.ts';

describe('Reading what a server sent', () => {
  it('parses JSON as usual, but keeps the digits of a long whole number', () => {
    const withoutLongNumbers = fc
      .jsonValue()
      .map(JSON.stringify)
      .filter((text) => !/\d{16}/.test(text));
    fc.assert(
      fc.property(withoutLongNumbers, (text) => assert.deepEqual(parseOutsideJson(text), JSON.parse(text))),
      { seed: 1 },
    );
    assert.deepEqual(
      parseOutsideJson('["\\\\",-9007199254740993,"\\"9007199254740993",0.12345678901234568]'),
      ['\\', '-9007199254740993', '"9007199254740993', 0.12345678901234568],
    );
  });

  it('takes no encoding from HTML inside JSON', async () => {
    const json = '{"html":"<meta charset=iso-8859-1>é"}';
    assert.equal(await decodeText(Buffer.from(json), 'application/json'), json);
  });

  it("keeps a shop's price and button, and drops its menus and scripts", () => {
    const html = `<title>Shop</title><body><nav>Home</nav><h1>Kettle</h1><script>let a</script>
      <b>€ 20</b><form><button>Sold out</button></form><footer>Imprint</footer></body>`;
    const { title, text } = readableText(html);
    assert.deepEqual([title, text.replaceAll(/\s+/g, ' ')], ['Shop', 'Kettle € 20 Sold out']);
  });

  it('reads a page as a browser does: past a stray end tag, and in any letter case', () => {
    const html = '<HTML><BODY><P CLASS="stock">Sold out</P></BODY></HTML><p>Back in May</p>';
    assert.equal(readableText(html).text, 'Sold out\n\nBack in May');
    assert.equal(readableText(html, { selector: 'p.stock' }).text, 'Sold out');
  });

  it('gives the value or address of a selected part that has no text', () => {
    const html = '<input value="3"><img src="/comic/41.png"><a href="/v2.zip"><i></i></a>';
    assert.equal(readableText(html, { selector: 'input, img, a' }).text, '3\n/comic/41.png\n/v2.zip');
  });

  it('keeps the prose of an article, and drops what is around it', () => {
    const prose = `<p>${'A sentence of the story, with a comma. '.repeat(20)}</p>`.repeat(3);
    const html = `<html><head><meta property="og:type" content="article"></head><body>
      <div class="sidebar">Trending now</div><article>${prose}</article></body></html>`;
    assert.match(readableText(html).text, /^A sentence[^T]*$/);
  });
});
