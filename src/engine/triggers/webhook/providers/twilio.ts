import { stringify } from 'node:querystring';
import { localBase, publicBase } from '../address.ts';
import { formOf, type Delivery } from '../delivery.ts';
import type { Provider, Receiver } from '../provider.ts';
import { Refusal } from '../reply.ts';
import { hmac, isSame, sha256 } from '../signatures.ts';

const HEADER = 'x-twilio-signature';

/** Twilio signs the URL that it called, but may spell its port or its query in either of two ways. */
function spellingsOf(delivery: Delivery, { services, path }: Receiver): string[] {
  const bases = [publicBase(services) ?? [], localBase(services)].flat().flatMap((base) => {
    const { protocol, hostname, port, pathname } = new URL(base);
    const ports = ['', `:${port || (protocol === 'https:' ? 443 : 80)}`];
    return ports.map((written) => `${protocol}//${hostname}${written}${pathname.replace(/\/$/, '')}`);
  });
  const searches = new Set([delivery.search, delivery.search && `?${stringify(delivery.query)}`]);
  return bases.flatMap((base) => [...searches].map((search) => base + path + search));
}

function signedFieldsOf(delivery: Delivery): string {
  const fields = formOf(delivery.text);
  return Object.keys(fields)
    .toSorted()
    .flatMap((name) => [...new Set([fields[name]].flat())].toSorted().map((value) => name + value))
    .join('');
}

export const twilio: Provider = {
  takesGet: true,

  async verify(delivery, receiver) {
    const secret = await receiver.secret();
    const { bodySHA256: bodyHash } = delivery.query;
    if (bodyHash !== undefined && !isSame(bodyHash, sha256(delivery.bytes))) return false;
    // Only a form or a hash puts the body under the signature.
    if (bodyHash === undefined && delivery.bytes.length > 0 && !delivery.isForm) return false;
    const fields = bodyHash === undefined ? signedFieldsOf(delivery) : '';
    const settings = delivery.header('x-twilio-webhooks-signature-settings') ?? '';
    const algorithm = settings.includes('algorithm=HMAC_SHA256') ? 'sha256' : 'sha1';
    const signed = spellingsOf(delivery, receiver).some((url) =>
      isSame(delivery.header(HEADER), hmac(secret, [url, fields], 'base64', algorithm)),
    );
    if (signed || publicBase(receiver.services)) return signed;
    throw new Refusal(
      401,
      'Twilio signs the address that it calls, so set webhooks.public_url in config.yaml',
    );
  },

  eventsOf: (delivery) => [
    {
      id: delivery.header('i-twilio-idempotency-token'),
      type: ['EventType', 'MessageStatus', 'SmsStatus', 'CallStatus']
        .map((name) => delivery.field(name))
        .find(Boolean),
      body: delivery.method === 'GET' ? delivery.query : undefined,
    },
  ],

  acknowledge: () => ({ status: 200, type: 'text/xml', body: '<Response/>' }),

  async sign(body, { services, path, secret }) {
    const search = `?bodySHA256=${sha256(body)}`;
    const signature = hmac(await secret(), [localBase(services), path, search], 'base64', 'sha1');
    return { search, headers: { [HEADER]: signature } };
  },
};
