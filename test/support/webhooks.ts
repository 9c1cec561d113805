import { createHmac } from 'node:crypto';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { startEngine } from './engine.ts';
import { freePort } from './http.ts';

export const SECRET = 'correct horse battery';

export const signed = (body, secret = SECRET) => ({
  'x-unprompted-signature': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
});

/** Sends exactly these headers, which fetch would not. */
export function post(url, body = '', headers = {}, { method = 'POST', agent = false } = {}) {
  return new Promise((resolve, reject) => {
    request(url, { method, headers, agent }, (response) =>
      text(response).then((answer) => {
        const json = response.headers['content-type'] === 'application/json' && JSON.parse(answer);
        resolve({ status: response.statusCode, headers: response.headers, text: answer, json });
      }, reject),
    )
      .on('error', reject)
      .end(body);
  });
}

/** An engine on a free port with the webhook `hook`, whose secret `HOOK` is `secret`. */
export async function startWebhook(
  webhook = {},
  { rest = {}, secret = SECRET, publicUrl = undefined, port = undefined, ...options } = {},
) {
  const webhooks = { port: port ?? (await freePort()), public_url: publicUrl };
  const engine = await startEngine({
    automations: { hook: { when: { webhook }, ...rest } },
    files: { 'config.yaml': { webhooks } },
    env: { UNPROMPTED_SECRET_HOOK: secret },
    ...options,
  });
  const { url } = await engine.row('hook');
  return {
    ...engine,
    url,
    port: webhooks.port,
    /** As the generic provider expects. */
    send: (body, headers = {}) => post(url, body, { ...signed(body), ...headers }),
  };
}
