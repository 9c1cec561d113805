import assert from 'node:assert/strict';
import fc from 'fast-check';
import { fillBody, fillUrl } from '../../../src/engine/net/fill.ts';
import { BY_HAND, startEngine } from '../../support/engine.ts';
import { startServer } from '../../support/http.ts';
import { until } from '../../support/until.ts';
import { startWebhook } from '../../support/webhooks.ts';

const AWKWARD = 'a/b?c=d&e #"é€"\r\nX-Evil: {{secrets.HOOK}}';

/** Runs `action` with `body` as `webhook.body`. */
async function runWith(body, action) {
  const hook = await startWebhook({ secret: 'HOOK' }, { rest: { do: action } });
  await hook.send(JSON.stringify(body));
  return (await hook.finished('hook'))[0];
}

describe('The http action', () => {
  it('waits as long as Retry-After says before it tries again', async () => {
    const { url } = await startServer(() => ({ status: 429, headers: { 'retry-after': '3600' } }));
    const engine = await startEngine({ automations: { get: { when: BY_HAND, do: { http: { url } } } } });
    await engine.api.runNow('get');
    const { detail } = await until(async () => (await engine.history()).find(({ attempt }) => attempt === 2));
    assert.match(detail, /trying again after 1h$/);
  });

  it('encodes each value for its place, and gives the JSON that comes back', async () => {
    const server = await startServer(() => ({
      headers: { 'content-type': 'application/json' },
      body: '{"ok":1}',
    }));
    const value = '{{webhook.body.text}}';
    const http = {
      url: `${server.url}/items/${value}?q=${value}`,
      headers: { 'X-Title': value },
      json: { text: `Got ${value}`, tags: '{{webhook.body.tags}}' },
    };
    const run = await runWith({ text: AWKWARD, tags: [1, 2] }, { http });
    assert.deepEqual([run.status, run.result], ['ran', { ok: 1 }]);
    const [{ method, url, headers, body }] = server.requests;
    const encoded = encodeURIComponent(AWKWARD);
    assert.deepEqual([method, url], ['POST', `/items/${encoded}?q=${encoded}`]);
    assert.equal(Buffer.from(headers['x-title'], 'latin1').toString(), AWKWARD.replace('\r\n', ' '));
    assert.deepEqual(JSON.parse(body), { text: `Got ${AWKWARD}`, tags: [1, 2] });
  });

  it('keeps any text whole in a query, a form and written-out JSON', () => {
    const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string());
    const check = (x) => {
      assert.deepEqual([...new URL(fillUrl('http://a.test?q={{x}}', { x }).url).searchParams], [['q', x]]);
      const form = fillBody('q={{x}}', 'application/x-www-form-urlencoded', { x });
      assert.deepEqual([...new URLSearchParams(form)], [['q', x]]);
      const json = fillBody('{"a":"\\"{{x}}","b":{{x}}}', 'application/json', { x });
      assert.deepEqual(JSON.parse(json), { a: `"${x}`, b: x });
    };
    fc.assert(fc.property(text, check), { seed: 1 });
    assert.equal(fillBody('<a>{{x}}</a>', 'text/xml', { x: '<b>&' }), '<a>&#60;b&#62;&#38;</a>');
    assert.throws(() => fillUrl('http://a.test/users/{{x}}/name', { x: '..' }), /another path/);
  });

  it('lets a value supply the host only if hosts lists it', async () => {
    const server = await startServer(() => 'reached');
    const body = { url: `${server.url}/x?y=1`, rest: `@127.0.0.1:${server.port}/` };
    for (const url of ['{{webhook.body.url}}', 'http://api.test{{webhook.body.rest}}']) {
      const run = await runWith(body, { http: { url }, hosts: 'api.test' });
      assert.deepEqual([run.status, run.reason], ['failed', 'host_not_allowed']);
    }
    assert.deepEqual(server.requests, []);
    const run = await runWith(body, { http: { url: '{{webhook.body.url}}' }, hosts: '127.0.0.1' });
    assert.deepEqual([run.result, server.requests[0].url], ['reached', '/x?y=1']);
  });

  it('takes a whole URL from a secret, which it keeps out of the record', async () => {
    const server = await startServer(({ url }) => ({ status: 404, body: `Nothing at ${server.url}${url}` }));
    const engine = await startEngine({
      automations: { call: { when: BY_HAND, do: { http: { url: '{{secrets.URL}}' } } } },
      env: { UNPROMPTED_SECRET_URL: `${server.url}/hooks/t0ps3cret` },
    });
    const run = await engine.run('call');
    assert.match(run.error, /answered 404 Not Found: Nothing at/);
    assert.doesNotMatch(JSON.stringify(await engine.api.getRun(run.id)), /t0ps3cret/);
  });

  it('fails a GET of a file that is not text, rather than garble it', async () => {
    const { url } = await startServer(() => Buffer.from('PK\x03\x04\0\xFF', 'latin1'));
    assert.match((await runWith({}, { http: { url } })).error, /binary data, and a result is text/);
    const posted = await runWith({}, { http: { url, method: 'post' } });
    assert.deepEqual([posted.status, posted.result], ['ran', '']);
  });

  it('tries a GET again after a 503, but never a POST', async () => {
    const { url } = await startServer(() => ({ status: 503 }));
    const calling = (method) => ({ when: BY_HAND, do: { http: { url, method } } });
    const engine = await startEngine({ automations: { get: calling('get'), post: calling('post') } });
    const posted = await engine.run('post');
    assert.deepEqual([posted.status, posted.attempt], ['failed', 1]);
    await engine.api.runNow('get');
    await until(async () => (await engine.history('get'))[0].attempt === 2);
  });
});
