import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import { HttpClient } from '../../../src/engine/net/client.ts';
import { download } from '../../../src/engine/net/download.ts';
import { guardFor, hostIsListed } from '../../../src/engine/net/hosts.ts';
import { startEngine } from '../../support/engine.ts';
import { fakeTime } from '../../support/fake-clock.ts';
import { freePort, startServer } from '../../support/http.ts';
import { standInFor } from '../../support/proxy.ts';
import { until } from '../../support/until.ts';

const clientOf = async (options = {}) => (await startEngine(options)).services.shared(HttpClient);
const redirectTo = (location, status = 302) => ({ status, headers: { location } });

describe('The HTTP client', () => {
  it('passes headers on within an origin, and neither them nor a body to another', async () => {
    const other = await startServer(() => 'there');
    const site = await startServer(({ url }) => redirectTo(url === '/' ? '/next' : other.url, 307));
    const { fetch } = await clientOf();
    const headers = { 'x-api-key': 'secret', accept: 'text/x' };
    const response = await fetch(site.url.replace('//', '//me:p%40ss@'), { headers });
    assert.deepEqual([await response.text(), response.url], ['there', `${other.url}/`]);
    const seen = ({ headers: got }) => [got['x-api-key'], got.authorization, got.accept];
    assert.deepEqual(seen(site.requests[1]), ['secret', `Basic ${btoa('me:p@ss')}`, 'text/x']);
    await assert.rejects(fetch(site.url, { method: 'POST', body: 'secret' }), /body is not passed on/);
    assert.deepEqual(other.requests.map(seen), [[undefined, undefined, 'text/x']]);
  });

  it('follows a POST with a GET after 302, but fails one whose address has moved', async () => {
    const site = await startServer(({ url, method }) =>
      url === '/' ? method : redirectTo('/', +url.slice(1)),
    );
    const { fetch } = await clientOf();
    const post = (status) =>
      fetch(`${site.url}/${status}`, { method: 'POST', body: 'x' }).then((got) => got.text());
    assert.deepEqual([await post(302), await post(308)], ['GET', 'POST']);
    await assert.rejects(post(301), /has moved/);
  });

  it('says in plain words what went wrong, and whether it may pass', async () => {
    const { fetch } = await clientOf();
    const loop = await startServer(() => redirectTo('/'));
    const dropping = await startServer((_, response) => response.destroy());
    const closed = `http://127.0.0.1:${await freePort()}`;
    await assert.rejects(fetch(closed), { message: /refused the connection/, passing: true });
    await assert.rejects(fetch(dropping.url), { message: /dropped the connection/, passing: true });
    await assert.rejects(fetch(loop.url), { message: /more than 10 times/, passing: false });
    await assert.rejects(fetch('example.test/feed'), /starts with http/);
  });

  it('goes through the proxy, except to loopback, and trusts the certificates that it is given', async () => {
    const { env, proxy, tunnels } = await standInFor('site.test', () => 'from the site');
    const local = await startServer(() => 'direct');
    const { fetch } = await clientOf({ env });
    const texts = [];
    for (const url of ['https://site.test/', 'http://site.test/a', local.url])
      texts.push(await (await fetch(url)).text());
    assert.deepEqual(texts, ['from the site', 'from the proxy', 'direct']);
    assert.deepEqual([tunnels, proxy.requests[0].url], [['site.test:443'], 'http://site.test/a']);
    const untrusting = await clientOf({ env: { ...env, SSL_CERT_FILE: '' } });
    await assert.rejects(untrusting.fetch('https://site.test/'), /certificate of site.test is not trusted/);
  });

  it("prefers the editor's proxy", async () => {
    const [ofVariable, ofEditor] = [await startServer(() => 'variable'), await startServer(() => 'editor')];
    const engine = await startEngine({ env: { http_proxy: ofVariable.url, no_proxy: '', NO_PROXY: '' } });
    const { api } = await engine.openWindow();
    const proxy = { url: `127.0.0.1:${ofEditor.port}`, except: [] };
    await api.present({ kind: 'window', folders: [], trusted: true, proxy });
    assert.equal(
      await (await engine.services.shared(HttpClient).fetch('http://site.test/')).text(),
      'editor',
    );
  });

  it('keeps to hosts on every redirect, and to public addresses under "*"', async () => {
    const inner = await startServer(() => 'private');
    const site = await startServer(() => redirectTo(inner.url));
    const { fetch } = await clientOf();
    const within = (...hosts) => fetch(site.url, { guard: guardFor(hosts) });
    await assert.rejects(within(`127.0.0.1:${site.port}`), /not listed in hosts/);
    await assert.rejects(within(`127.0.0.1:${site.port}`, '*'), /not on the public web/);
    assert.equal(inner.requests.length, 0);
    assert.equal(await (await within('127.0.0.1')).text(), 'private');
  });

  it('matches hosts by whole names', () => {
    const listed = (url, entry) => hostIsListed(new URL(url), [entry]);
    assert.ok(
      listed('https://a.example.com', '*.Example.com') && listed('https://example.com', 'example.com:443'),
    );
    assert.ok(
      !listed('https://notexample.com', '*.example.com') && !listed('https://a.example.com', 'example.com'),
    );
  });

  it('limits a body after decompression, and by a deadline', async () => {
    const time = fakeTime();
    const { services } = await startEngine({ time });
    const packed = await startServer(() => ({
      headers: { 'content-encoding': 'gzip' },
      body: gzipSync('x'.repeat(5e6)),
    }));
    await assert.rejects(download(services, packed.url, { maxBytes: 1024 }), /is over 1 KB/);
    const { bytes, wasCut } = await download(services, packed.url, { maxBytes: 3, cut: true });
    assert.deepEqual([String(bytes), wasCut], ['xxx', true]);

    const stalling = await startServer((_, response) => void response.write('x'));
    const refused = assert.rejects(
      download(services, stalling.url, { maxBytes: 9, deadline: 5000 }),
      /within 5s/,
    );
    await until(() => stalling.requests.length > 0);
    await time.pass(5000);
    await refused;
  });
});
