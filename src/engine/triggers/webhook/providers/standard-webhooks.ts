import { createPublicKey, randomUUID, verify } from 'node:crypto';
import { UserError } from '../../../../schema/errors.ts';
import type { Provider } from '../provider.ts';
import { hmac, isSame, requireFresh, secondsNow } from '../signatures.ts';

const PUBLIC_KEY = 'whpk_';
/** A sender lists one for each key that it is rolling; more would only cost us time. */
const MOST_SIGNATURES = 8;

const keyOf = (secret: string): Buffer => Buffer.from(secret.replace(/^wh(sec|pk)_/, ''), 'base64');
const signatureOf = (parts: (string | Buffer)[], secret: string): string =>
  `v1,${hmac(keyOf(secret), parts, 'base64')}`;

function checkerOf(signed: Buffer, secret: string): (signature: string) => boolean {
  if (!secret.startsWith(PUBLIC_KEY)) {
    const expected = signatureOf([signed], secret);
    return (signature) => keyOf(secret).length > 0 && isSame(signature, expected);
  }
  const x = keyOf(secret).toString('base64url');
  const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
  return (signature) =>
    signature.startsWith('v1a,') && verify(null, signed, key, Buffer.from(signature.slice(4), 'base64'));
}

export const standardWebhooks = {
  async verify(delivery, receiver) {
    const [id, time, signatures] = ['id', 'timestamp', 'signature'].map((name) =>
      delivery.header(`webhook-${name}`),
    );
    const signed = Buffer.concat([Buffer.from(`${id}.${time}.`), delivery.bytes]);
    const isRight = checkerOf(signed, await receiver.secret());
    return (signatures ?? '').split(' ', MOST_SIGNATURES).some(isRight) && requireFresh(time, receiver);
  },

  eventsOf: (delivery) => [{ id: delivery.header('webhook-id'), type: delivery.field('type') }],

  async sign(body, receiver) {
    const [id, time, secret] = [randomUUID(), secondsNow(receiver), await receiver.secret()];
    if (secret.startsWith(PUBLIC_KEY)) throw new UserError('Only the sender can sign for a public key');
    const signature = signatureOf([`${id}.${time}.`, body], secret);
    return { headers: { 'webhook-id': id, 'webhook-timestamp': time, 'webhook-signature': signature } };
  },
} satisfies Provider;
