import assert from 'node:assert/strict';
import { generateKeyPairSync, sign } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Delivery } from '../../../../src/engine/triggers/webhook/delivery.ts';
import { PROVIDERS } from '../../../../src/engine/triggers/webhook/providers/registry.ts';
import { WEBHOOK_PROVIDERS } from '../../../../src/schema/kinds.ts';
import { selfSigned } from '../../../support/certificate.ts';
import { eventsOf } from '../../../support/events.ts';
import { fakeTime } from '../../../support/fake-clock.ts';
import { SHARED_DATA } from '../../../support/folders.ts';
import { standInFor } from '../../../support/proxy.ts';
import { post, SECRET, startWebhook } from '../../../support/webhooks.ts';

const JSON_TYPE = { 'content-type': 'application/json' };
const FORM_TYPE = { 'content-type': 'application/x-www-form-urlencoded' };
const WHSEC = `whsec_${Buffer.from('a key of thirty-two bytes length').toString('base64')}`;
const TOPIC = 'arn:aws:sns:eu-west-1:123456789012:alerts';
const SNS = 'https://sns.eu-west-1.amazonaws.com';

const start = (provider, options = {}) => startWebhook({ provider, secret: 'HOOK' }, options);
const taken = async (hook) => (await eventsOf(hook, 'hook')).map(({ webhook }) => webhook);
const signedBy = (provider, body, time = Date.now()) =>
  PROVIDERS[provider].sign(body, { secret: async () => SECRET, services: { clock: { now: () => time } } });

/** Whatever the engine asks of any outside host goes, through a proxy, to a loopback server. */
async function startSns(topic, answer) {
  const { env, requests, tunnels } = await standInFor(new URL(SNS).host, answer);
  const hook = await startWebhook({ provider: 'sns', topic_arn: topic }, { env });
  const send = async (message) =>
    (await post(hook.url, JSON.stringify(message), { 'content-type': 'text/plain; charset=UTF-8' })).status;
  return { ...hook, requests, tunnels, send };
}

describe('Webhook providers', () => {
  for (const provider of WEBHOOK_PROVIDERS.filter((name) => name !== 'sns')) {
    it(`${provider} takes a test delivery, and refuses one that is not signed`, async () => {
      const hook = await start(provider, { secret: WHSEC });
      assert.equal((await post(hook.url, '{"value":[{}]}', JSON_TYPE)).status, 401);
      const { status } = await hook.api.sendTestDelivery('hook');
      assert.equal(status, ['slack', 'twilio', 'meta'].includes(provider) ? 200 : 202);
      assert.deepEqual(
        (await taken(hook)).map(({ body }) => body.message),
        ['Test delivery'],
      );
    });
  }

  it('GitHub: a large push, a form, a redelivery and a ping', async () => {
    const octokit = await import('@octokit/webhooks-methods');
    const hook = await start('github');
    const send = async (event, id, body, type = JSON_TYPE) => {
      const headers = { 'x-github-event': event, 'x-github-delivery': id, ...type };
      return (
        await post(hook.url, body, { ...headers, 'x-hub-signature-256': await octokit.sign(SECRET, body) })
      ).status;
    };
    const push = JSON.stringify({ log: 'é'.repeat(500_000) });
    const form = new URLSearchParams({ payload: '{"action":"opened"}' }).toString();
    assert.deepEqual(
      [await send('ping', 'a', '{}'), await send('push', 'b', push), await send('push', 'b', push)],
      [200, 202, 200],
    );
    await send('issues', 'c', form, FORM_TYPE);
    const [first, second, ...rest] = await taken(hook);
    assert.deepEqual([first.event_type, first.body.log.length], ['push', 500_000]);
    assert.deepEqual([second.event_type, second.body, rest], ['issues', { action: 'opened' }, []]);
  });

  it('Stripe: a rolled secret, a retry and an old signature', async () => {
    const { default: Stripe } = await import('stripe');
    const hook = await start('stripe', { secret: WHSEC });
    const payload = '{"id":"evt_1","type":"invoice.paid"}';
    const send = async (age) => {
      const timestamp = Math.floor(Date.now() / 1000) - age;
      const header = Stripe.webhooks.generateTestHeaderString({ payload, secret: WHSEC, timestamp });
      return (await post(hook.url, payload, { 'stripe-signature': header.replace(',', ',v1=00,') })).status;
    };
    assert.deepEqual([await send(400), await send(0), await send(10)], [401, 202, 200]);
    assert.deepEqual(
      (await taken(hook)).map(({ event_type }) => event_type),
      ['invoice.paid'],
    );
  });

  it('Slack: handshakes, a retried event, a command and an interaction', async () => {
    const { isValidSlackRequest } = await import('@slack/bolt');
    const hook = await start('slack');
    const send = async (body, type = JSON_TYPE) => {
      const { headers } = await signedBy('slack', body);
      assert.ok(isValidSlackRequest({ signingSecret: SECRET, body, headers }));
      const { status, text } = await post(hook.url, body, { ...type, ...headers });
      return [status, text];
    };
    assert.deepEqual(await send('{"type":"url_verification","challenge":"abc"}'), [200, 'abc']);
    assert.equal((await post(hook.url, 'ssl_check=1&command=/x', FORM_TYPE)).status, 200);
    const event = '{"token":"legacy","event_id":"Ev1","event":{"type":"app_mention"}}';
    for (const body of [event, event]) assert.deepEqual(await send(body), [200, '']);
    assert.deepEqual(await send('command=%2Fdeploy&token=legacy', FORM_TYPE), [200, '']);
    await send(`payload=${encodeURIComponent('{"type":"block_actions"}')}`, FORM_TYPE);
    const old = await signedBy('slack', '{}', Date.now() - 400_000);
    assert.equal((await post(hook.url, '{}', old.headers)).status, 401);
    const events = await eventsOf(hook, 'hook');
    assert.deepEqual(
      events.map(({ webhook }) => webhook.event_type),
      ['app_mention', '/deploy', 'block_actions'],
    );
    assert.doesNotMatch(JSON.stringify(events), /legacy/);
  });

  it('Twilio: signatures over the public URL', async () => {
    const twilio = await import('twilio/lib/webhooks/webhooks.js');
    const hook = await start('twilio', { publicUrl: 'https://hooks.example.com' });
    const { pathname } = new URL(hook.url);
    const send = (base, search, params, body, headers, method = 'POST') => {
      const signature = twilio.getExpectedTwilioSignature(SECRET, base + pathname + search, params);
      return post(hook.url + search, body, { ...headers, 'x-twilio-signature': signature }, { method });
    };
    const base = 'https://hooks.example.com';
    const [params, form] = [
      { To: ['+2', '+1'], body: 'é', Body: 'a b' },
      'To=%2B2&To=%2B1&body=%C3%A9&Body=a+b',
    ];
    const { status, text, headers } = await send(base, '?x=1', params, form, FORM_TYPE);
    assert.deepEqual([status, text, headers['content-type']], [200, '<Response/>', 'text/xml']);
    const hashed = `?bodySHA256=${twilio.getExpectedBodyHash('{"a":1}')}`;
    const replies = [
      await send(`${base}:443`, '', params, form, FORM_TYPE),
      await send(base, hashed, {}, '{"a":1}', JSON_TYPE),
      await send(base, '?Digits=1', {}, '', {}, 'GET'),
      await send(base, hashed, {}, '{"a":2}', JSON_TYPE),
      await send(base, '', {}, '{"outside":"the signature"}', JSON_TYPE),
      await send('https://other.example.com', '', params, form, FORM_TYPE),
    ];
    assert.deepEqual(
      replies.map((reply) => reply.status),
      [200, 200, 200, 401, 401, 401],
    );
    assert.deepEqual(
      (await taken(hook)).map(({ body }) => body),
      [params, params, { a: 1 }, { Digits: '1' }],
    );
  });

  it('Microsoft Graph: the handshake, and a run for each notification', async () => {
    const hook = await start('microsoft_graph');
    const { text, headers } = await post(`${hook.url}?validationToken=a%3A+%3Cb%3E`);
    assert.deepEqual([text, headers['x-content-type-options']], ['a: <b>', 'nosniff']);
    const [a, b, c] = ['a', 'b', 'c'].map((resource) => ({
      resource,
      changeType: 'created',
      clientState: SECRET,
    }));
    const send = async (...value) => (await post(hook.url, JSON.stringify({ value }), JSON_TYPE)).status;
    assert.deepEqual([await send(), await send(a, { ...b, clientState: 'wrong' })], [401, 401]);
    assert.deepEqual([await send(a, b), await send(b, c), await send(c)], [202, 202, 200]);
    assert.deepEqual(
      (await taken(hook)).map(({ body }) => body),
      ['a', 'b', 'c'].map((resource) => ({ resource, changeType: 'created' })),
    );
  });

  it('Meta: the handshake, and a retried body', async () => {
    const octokit = await import('@octokit/webhooks-methods');
    const hook = await start('meta');
    const { verifyToken } = await hook.api.webhookDetails('hook');
    const greet = (token) =>
      fetch(`${hook.url}?hub.mode=subscribe&hub.verify_token=${token}&hub.challenge=42`);
    assert.deepEqual([await (await greet(verifyToken)).text(), (await greet('wrong')).status], ['42', 403]);
    const body = '{"object":"page","entry":[{"changes":[{"field":"feed"}]}]}';
    const headers = { 'x-hub-signature-256': await octokit.sign(SECRET, body) };
    for (const _ of [1, 2]) assert.equal((await post(hook.url, body, headers)).status, 200);
    assert.deepEqual(
      (await taken(hook)).map(({ event_type }) => event_type),
      ['feed'],
    );
  });

  for (const provider of ['standard_webhooks', 'gitlab']) {
    it(`${provider}: the reference library's signature, a retry and an old signature`, async () => {
      const { Webhook } = await import('standardwebhooks');
      const hook = await start(provider, { secret: WHSEC });
      const send = async (age) => {
        const seconds = Math.floor(Date.now() / 1000) - age;
        const signature = new Webhook(WHSEC).sign('msg_1', new Date(seconds * 1000), '{}');
        const headers = {
          'webhook-id': 'msg_1',
          'webhook-timestamp': seconds,
          'webhook-signature': `v1,old ${signature}`,
        };
        return (await post(hook.url, '{}', headers)).status;
      };
      assert.deepEqual(
        [await send(400), await send(-400), await send(0), await send(5)],
        [401, 401, 202, 200],
      );
    });
  }

  it('Standard Webhooks: a public key', async () => {
    const { publicKey, privateKey } = generateKeyPairSync('ed25519');
    const raw = Buffer.from(publicKey.export({ format: 'jwk' }).x, 'base64url');
    const hook = await start('standard_webhooks', { secret: `whpk_${raw.toString('base64')}` });
    const seconds = Math.floor(Date.now() / 1000);
    const signature = sign(null, Buffer.from(`m.${seconds}.{}`), privateKey).toString('base64');
    const headers = {
      'webhook-id': 'm',
      'webhook-timestamp': seconds,
      'webhook-signature': `v1a,${signature}`,
    };
    assert.equal((await post(hook.url, '[]', headers)).status, 401);
    assert.equal((await post(hook.url, '{}', headers)).status, 202);
  });

  it('Amazon SNS: confirms a subscription, and trusts only its own topic and host', async () => {
    const { key, cert } = selfSigned('signer.example');
    let isDown = true;
    const hook = await startSns(TOPIC, () => (isDown ? { status: 503 } : cert));
    const message = (Type, more = {}) => {
      const fields = {
        Message: 'Disk "full"',
        MessageId: 'm1',
        Timestamp: 'now',
        TopicArn: TOPIC,
        Type,
        ...more,
      };
      const text = Object.keys(fields)
        .toSorted()
        .map((name) => `${name}\n${fields[name]}\n`);
      const Signature = sign('sha256', Buffer.from(text.join('')), key).toString('base64');
      return { ...fields, Signature, SignatureVersion: '2', SigningCertURL: `${SNS}/key.pem`, Subject: null };
    };
    const subscription = { SubscribeURL: `${SNS}/?Action=ConfirmSubscription`, Token: 't' };
    assert.equal(await hook.send(message('Notification')), 503);
    isDown = false;
    assert.equal(await hook.send(message('SubscriptionConfirmation', subscription)), 200);
    assert.equal(await hook.send(message('UnsubscribeConfirmation', subscription)), 200);
    const refused = [
      message('Notification', { TopicArn: `${TOPIC}2` }),
      message('SubscriptionConfirmation', { ...subscription, SubscribeURL: `${SNS}.example.com/` }),
      { ...message('Notification'), Message: 'changed' },
      { ...message('Notification'), SigningCertURL: 'https://sns.s3-us-west-2.amazonaws.com/key.pem' },
    ];
    for (const one of refused) assert.equal(await hook.send(one), 401);
    assert.deepEqual(
      [await hook.send(message('Notification')), await hook.send(message('Notification'))],
      [202, 200],
    );
    assert.deepEqual(
      hook.requests.map(({ url }) => url),
      ['/key.pem', '/key.pem', '/?Action=ConfirmSubscription'],
    );
    assert.deepEqual([...new Set(hook.tunnels)], ['sns.eu-west-1.amazonaws.com:443']);
    assert.deepEqual(
      (await hook.finished('hook')).map(({ result }) => result),
      ['Disk "full"'],
    );
  });
});

const VECTORS = join(SHARED_DATA, 'webhook-vectors.json');

describe('Published webhook vectors', () => {
  if (!existsSync(VECTORS)) return void it.skip(`are not checked, as ${VECTORS} is absent`);
  const vectors = Object.fromEntries(
    JSON.parse(readFileSync(VECTORS, 'utf8')).map((one) => [one.provider, one]),
  );
  const headersOf = {
    github: ({ signature }) => ({ 'x-hub-signature-256': signature }),
    stripe: ({ signature }) => ({ 'stripe-signature': signature }),
    shopify: ({ signature }) => ({ 'x-shopify-hmac-sha256': signature }),
    slack: ({ signature, timestamp }) => ({
      'x-slack-signature': signature,
      'x-slack-request-timestamp': timestamp,
    }),
    'standard-webhooks': ({ id, timestamp, signature }) => ({
      'webhook-id': id,
      'webhook-timestamp': timestamp,
      'webhook-signature': signature,
    }),
  };

  for (const [name, headers] of Object.entries(headersOf)) {
    it(`${name} is taken, but not with a byte more`, async () => {
      const { secret, body, timestamp = 1 } = vectors[name];
      const time = fakeTime(new Date(timestamp * 1000).toISOString());
      const hook = await start(name.replace('-', '_'), { secret, time });
      assert.equal((await post(hook.url, `${body} `, headers(vectors[name]))).status, 401);
      await post(hook.url, body, headers(vectors[name]));
      assert.equal((await hook.history('hook')).length, 1);
    });
  }

  // These are signed over a path that no webhook has, so they can't go through the server.
  for (const name of ['twilio-form', 'twilio-json']) {
    it(`${name} is verified`, async () => {
      const { url, secret, signature, params, body = new URLSearchParams(params).toString() } = vectors[name];
      const { origin, pathname, search } = new URL(url);
      const headers = { 'x-twilio-signature': signature, ...(params ? FORM_TYPE : JSON_TYPE) };
      const services = { config: { current: { webhooks: { port: 1, public_url: origin } } } };
      const verify = (sent) =>
        PROVIDERS.twilio.verify(new Delivery('POST', search, headers, Buffer.from(sent)), {
          services,
          path: pathname,
          secret: async () => secret,
        });
      assert.deepEqual([await verify(body), await verify(`${body} `)], [true, false]);
    });
  }

  it('sns-v1 is taken, but not with another subject', async () => {
    const { message, certificate } = vectors['sns-v1'];
    const hook = await startSns(message.TopicArn, () => certificate);
    assert.deepEqual([await hook.send({ ...message, Subject: 'x' }), await hook.send(message)], [401, 202]);
  });
});
