import assert from 'node:assert/strict';
import { once } from 'node:events';
import { Agent } from 'node:http';
import { connect } from 'node:net';
import { BY_HAND, node } from '../../../support/engine.ts';
import { eventsOf } from '../../../support/events.ts';
import { fakeTime } from '../../../support/fake-clock.ts';
import { tempFolder } from '../../../support/folders.ts';
import { freePort } from '../../../support/http.ts';
import { serve } from '../../../support/processes.ts';
import { until } from '../../../support/until.ts';
import { post, SECRET, signed, startWebhook } from '../../../support/webhooks.ts';

const NAMED = { secret: 'HOOK' };
const JSON_TYPE = { 'content-type': 'application/json' };
const statuses = (replies) => replies.map(({ status }) => status);

describe('A webhook delivery', () => {
  it('is answered with its run, whose status can be asked for', async () => {
    const hook = await startWebhook(NAMED);
    assert.match(hook.url, new RegExp(`^http://127.0.0.1:${hook.port}/events/\\w{32}$`));
    assert.equal((await hook.row('hook')).status, 'Listening');
    const { status, json } = await hook.send('hello');
    const [run] = await hook.finished('hook');
    assert.deepEqual([status, json.run_id, run.result], [202, run.id, 'hello']);
    const asked = await (await fetch(json.status_url)).json();
    assert.deepEqual([asked.status, asked.result], ['ran', undefined]);

    await hook.write({ other: { when: BY_HAND } });
    const other = await hook.run('other');
    assert.equal((await fetch(`${hook.url}/runs/${other.id}`)).status, 404);
  });

  it('keeps all of a long body and its result, with any secret in it masked', async () => {
    const hook = await startWebhook(NAMED);
    const bodies = [500, 50_000].map((length) => ({ note: 'é'.repeat(length) }));
    for (const body of bodies) await hook.send(JSON.stringify(body, null, 2), JSON_TYPE);
    await hook.send(`{"escaped":"${SECRET.replace('c', '\\u0063')}"}`, JSON_TYPE);
    const after = await hook.restart();
    assert.deepEqual(
      (await eventsOf(after, 'hook')).map(({ webhook }) => webhook.body),
      [...bodies, { escaped: '••••••' }],
    );
    assert.deepEqual(
      (await after.history('hook')).slice(0, 2).map(({ result }) => JSON.parse(result)),
      bodies,
    );
  });

  it('is read as JSON, a form or text', async () => {
    const hook = await startWebhook(NAMED);
    const form = 'application/x-www-form-urlencoded';
    const part = (names, text) => `--B\r\nContent-Disposition: form-data; ${names}\r\n\r\n${text}\r\n`;
    const cases = [
      ['Application/JSON; charset=UTF-8', '\uFEFF{"a":"é"}\r\n', { a: 'é' }],
      ['application/json', '{"id":820982911946154508,"n":1.5}', { id: '820982911946154508', n: 1.5 }],
      [form, 'a=1+2&b=x&b=%C3%A9', { a: '1 2', b: ['x', 'é'] }],
      [form, '{"sent":"by curl -d"}', { sent: 'by curl -d' }],
      [
        'multipart/form-data; boundary=B',
        `${[part('name="a"', 'é'), part('name="a"', '2'), part('name="f"; filename="x.txt"', 'abc')].join('')}--B--\r\n`,
        { a: ['é', '2'], f: { name: 'x.txt', type: 'text/plain', size: 3 } },
      ],
      ['text/plain', '[urgent] disk full', '[urgent] disk full'],
      ['text/plain; charset=iso-8859-1', Buffer.from('café', 'latin1'), 'café'],
      ['application/json', '', ''],
    ];
    for (const [type, body] of cases) await hook.send(body, { 'content-type': type });
    assert.deepEqual(
      (await eventsOf(hook, 'hook')).map(({ webhook }) => webhook.body),
      cases.map((given) => given[2]),
    );
  });

  it('gives the run its query and headers, but none that authenticate', async () => {
    const hook = await startWebhook(NAMED);
    const headers = { authorization: 'Bearer x', cookie: 'a=b', 'x-api-key': 'k', 'x-event-type': 'deploy' };
    await post(`${hook.url}?env=prod`, 'x', { ...signed('x'), ...headers });
    const [{ webhook }] = await eventsOf(hook, 'hook');
    assert.deepEqual(webhook, {
      body: 'x',
      query: { env: 'prod' },
      headers: { 'x-event-type': 'deploy' },
      event_type: 'deploy',
    });
  });

  it('is refused, with the cause, if it is unsigned, too large or unreadable', async () => {
    const hook = await startWebhook(NAMED);
    const large = 'x'.repeat(256 * 1024 + 1);
    const refusals = [
      [() => post(`${hook.url}0`, 'x'), 404, /no webhook/],
      [() => post(hook.url, '', {}, { method: 'GET' }), 405, /POST/],
      [() => hook.send(large, { connection: 'keep-alive' }), 413, /256 KB/],
      [() => hook.send(large, { connection: 'keep-alive', 'transfer-encoding': 'chunked' }), 413, /256 KB/],
      [() => hook.send('{"a":', JSON_TYPE), 400, /not JSON/],
      [() => hook.send('['.repeat(100_000) + ']'.repeat(100_000), JSON_TYPE), 400, /nested/],
      [() => hook.send(Buffer.from('café', 'latin1')), 415, /UTF-8/],
      [() => post(hook.url, 'x'), 401, /signature/],
      [() => post(hook.url, 'x', signed('y')), 401, /signature/],
      [() => post(hook.url, 'x', signed('x', 'another secret')), 401, /signature/],
    ];
    for (const [send, status, error] of refusals) {
      const reply = await send();
      assert.equal(reply.status, status);
      assert.match(reply.json.error, error);
    }
    assert.deepEqual(await hook.history('hook'), []);
    assert.match((await hook.row('hook')).status, /Refused the last request: The signature/);
    assert.equal((await hook.send(large.slice(1))).status, 202);
  });

  it('is cut off if it goes on after its refusal', async () => {
    const hook = await startWebhook(NAMED);
    const socket = connect(hook.port, '127.0.0.1').on('error', () => {});
    socket.write(
      `POST ${new URL(hook.url).pathname} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000000\r\n\r\nx`,
    );
    assert.match(String((await once(socket, 'data'))[0]), /^HTTP\/1.1 413/);
    await until(() => socket.destroyed, 12_000);
  });

  it('starts one run for ten posts at once with one id, and one more after a restart', async () => {
    const hook = await startWebhook(NAMED);
    const send = () => hook.send('x', { 'Idempotency-Key': 'delivery-1' });
    const replies = await Promise.all(Array.from({ length: 10 }, send));
    assert.deepEqual(statuses(replies).toSorted(), [...Array(9).fill(200), 202]);
    const again = await hook.restart();
    assert.deepEqual((await send()).json, { status: 'repeat' });
    assert.equal((await again.history('hook')).length, 1);
  });

  it('gets 200 if it is filtered, and 409 while the automation is off', async () => {
    const only_when = [{ value: 'webhook.body.action', equals: 'opened' }];
    const hook = await startWebhook(NAMED, { rest: { only_when } });
    const filtered = await hook.send('{"action":"closed"}');
    assert.deepEqual([filtered.status, filtered.json], [200, { status: 'filtered' }]);
    await hook.write({ hook: { when: { webhook: NAMED }, enabled: false } });
    assert.equal((await hook.send('{"action":"opened"}')).status, 409);
  });

  it('shares the record of the like skip before it, which then holds its event, small or large', async () => {
    const hook = await startWebhook(NAMED, { rest: { only_when: [{ value: 'text', equals: 'never' }] } });
    for (const text of ['small', 'large '.repeat(1000), 'larger '.repeat(1000), 'small again']) {
      await hook.send(text);
      const [{ id }] = await hook.history('hook');
      assert.equal((await hook.api.getRun(id)).event.text, text);
    }
  });

  it('joins a batch with its lists as glob narrowed them', async () => {
    const only_when = [{ value: 'webhook.body.files', glob: '*.pdf' }];
    const hook = await startWebhook(NAMED, { rest: { only_when, batch: { every: '1h' } } });
    await hook.send('{"files":["a.pdf","b.txt"]}');
    const { event } = await hook.api.getRun((await hook.run('hook')).id);
    assert.deepEqual(event.batch.items[0].webhook.body, { files: ['a.pdf'] });
    assert.deepEqual(Object.keys(event.batch.items[0]), ['fired_at', 'webhook']);
  });

  it('is limited to 60 a minute, which unsigned traffic does not use up', async () => {
    const time = fakeTime();
    const hook = await startWebhook(NAMED, { time });
    await Promise.all(Array.from({ length: 70 }, () => post(hook.url, 'x')));
    const send = (id) => hook.send('x', { 'idempotency-key': `id-${id}` });
    const replies = await Promise.all(Array.from({ length: 60 }, (_, id) => send(id)));
    assert.deepEqual(statuses(replies), Array(60).fill(202));
    await time.pass(20_000);
    const refused = await send(60);
    assert.deepEqual([refused.status, refused.headers['retry-after']], [429, '40']);
    assert.equal((await hook.history('hook')).at(-1).reason, 'rate_limited');
    assert.equal((await send(0)).status, 200);
    await time.pass(40_000);
    assert.equal((await send(60)).status, 202);
  });

  it('is refused by a full queue, and taken when it comes again', async () => {
    const rest = { do: { command: node('setInterval(() => {}, 1000)') }, queue: { max_waiting: 1 } };
    const hook = await startWebhook(NAMED, { rest });
    const first = await hook.send('1');
    await until(async () => (await hook.row('hook')).running === 1);
    await hook.send('2');
    const third = () => hook.send('3', { 'idempotency-key': 'third' });
    const refused = await third();
    assert.deepEqual([refused.status, refused.headers['retry-after']], [429, '30']);
    await hook.api.stop(first.json.run_id);
    await until(async () => (await third()).status === 202);
  });

  it('is refused while the disk is full, and taken when it comes again', async () => {
    const hook = await startWebhook(NAMED);
    await hook.services.store.write(() => {});
    const { journal } = hook.services.store;
    journal.append = () => assert.fail('ENOSPC');
    const send = () => hook.send('x', { 'idempotency-key': 'one' });
    assert.equal((await send()).status, 503);
    delete journal.append;
    assert.equal((await send()).status, 202);
    assert.equal((await hook.finished('hook')).length, 1);
  });

  it('can carry the secret itself, in a header of choice', async () => {
    const scheme = {
      verification: 'shared_secret_header',
      signature_header: 'X-Pass',
      signature_prefix: 'Key ',
    };
    const hook = await startWebhook({ ...NAMED, ...scheme });
    assert.equal((await post(hook.url, 'x', { 'x-pass': 'Key wrong' })).status, 401);
    assert.equal((await post(hook.url, 'x', { 'x-pass': `Key ${SECRET}` })).status, 202);
    assert.deepEqual((await eventsOf(hook, 'hook'))[0].webhook.headers, {});
  });

  it("can't come from a web page, even with no verification", async () => {
    const hook = await startWebhook({ verification: 'none' }, { publicUrl: 'https://hooks.example.com/' });
    const ofPages = [
      { origin: 'https://page.example' },
      { origin: 'null' },
      { 'sec-fetch-site': 'cross-site' },
      { host: `rebound.example:${hook.port}` },
    ];
    for (const headers of ofPages) assert.equal((await post(hook.url, 'x', headers)).status, 403);
    assert.deepEqual(await hook.history('hook'), []);
    assert.equal((await fetch(hook.url, { method: 'POST', body: 'x' })).status, 202);
    const { json } = await post(hook.url, 'x', { host: 'hooks.example.com' });
    assert.match(json.status_url, /^https:\/\/hooks.example.com\/events\//);
  });

  it('gets 503 while its secret is out of reach', async () => {
    const hook = await startWebhook({ secret: 'IN_EDITOR' });
    assert.equal((await hook.send('x')).status, 503);
    await hook.openWindow({ secrets: { IN_EDITOR: SECRET } });
    assert.equal((await hook.send('x')).status, 202);
    await hook.restart();
    const { status, json } = await hook.send('x');
    assert.deepEqual([status, /no window is open/.test(json.error)], [503, true]);
  });

  it('has a run if it got 202, though the engine is killed in the middle of a burst', async () => {
    const home = tempFolder({
      'config.yaml': { webhooks: { port: await freePort() } },
      'automations/hook.yaml': {
        when: { webhook: { ...NAMED, rate_limit: 100_000 } },
        queue: { max_waiting: 100_000 },
        notify: 'never',
      },
    });
    const options = { env: { UNPROMPTED_SECRET_HOOK: SECRET } };
    const first = await serve(home, [], options);
    await until(async () => (await first.api.show('hook')).status === 'Listening');
    const { url } = await first.api.show('hook');
    const agent = new Agent({ keepAlive: true });
    const accepted = new Map();
    let sent = 0;
    const keepSending = async () => {
      for (;;) {
        const body = `delivery ${sent++}`;
        const { json } = await post(url, body, signed(body), { agent });
        accepted.set(json.run_id, body);
        if (accepted.size === 300) void first.kill();
      }
    };
    await Promise.allSettled(Array.from({ length: 16 }, keepSending));
    assert.ok(accepted.size >= 300);
    await first.exited;

    const { api } = await serve(home, [], options);
    assert.equal((await api.show('hook')).url, url);
    for (const [runId, body] of accepted) assert.equal((await api.getRun(runId)).event.text, body);
  });
});
