import { structureIn } from '../../../net/json.ts';
import type { Provider } from '../provider.ts';
import { textReply } from '../reply.ts';
import { hmac, isSame } from '../signatures.ts';

const HEADER = 'x-hub-signature-256';
const signatureOf = (body: string | Buffer, secret: string): string =>
  `sha256=${hmac(secret, [body], 'hex')}`;

/** Meta signs in the same way. */
export const hubSignature = {
  verify: async (delivery, { secret }) =>
    isSame(delivery.header(HEADER), signatureOf(delivery.bytes, await secret())),
  sign: async (body, { secret }) => ({ headers: { [HEADER]: signatureOf(body, await secret()) } }),
} satisfies Partial<Provider>;

export const github: Provider = {
  ...hubSignature,
  confirm: (delivery) => (delivery.header('x-github-event') === 'ping' ? textReply('pong') : undefined),
  eventsOf(delivery) {
    const { text } = delivery.unwrapped();
    // GitHub never retries, so what it has signed is kept as text rather than refused.
    const body = structureIn(text) ?? text;
    return [
      { id: delivery.header('x-github-delivery'), type: delivery.header('x-github-event'), body, text },
    ];
  },
};
