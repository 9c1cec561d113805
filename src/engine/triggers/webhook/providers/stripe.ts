import type { Provider } from '../provider.ts';
import { hmac, isSame, requireFresh, secondsNow } from '../signatures.ts';

const HEADER = 'stripe-signature';
const signatureOf = (time: string, body: string | Buffer, secret: string): string =>
  hmac(secret, [`${time}.`, body], 'hex');

export const stripe: Provider = {
  async verify(delivery, receiver) {
    const parts = (delivery.header(HEADER) ?? '').split(',').map((part) => part.trim());
    const time = parts.find((part) => part.startsWith('t='))?.slice(2) ?? '';
    const expected = `v1=${signatureOf(time, delivery.bytes, await receiver.secret())}`;
    // While a secret is being rolled, there is a signature for each.
    return parts.some((part) => isSame(part, expected)) && requireFresh(time, receiver);
  },

  eventsOf: (delivery) => [{ id: delivery.field('id'), type: delivery.field('type') }],

  async sign(body, receiver) {
    const time = secondsNow(receiver);
    return { headers: { [HEADER]: `t=${time},v1=${signatureOf(time, body, await receiver.secret())}` } };
  },
};
