import type { Provider } from '../provider.ts';
import { hmac, isSame } from '../signatures.ts';

const HEADER = 'x-shopify-hmac-sha256';

export const shopify: Provider = {
  verify: async (delivery, { secret }) =>
    isSame(delivery.header(HEADER), hmac(await secret(), [delivery.bytes], 'base64')),
  eventsOf: (delivery) => [
    { id: delivery.header('x-shopify-webhook-id'), type: delivery.header('x-shopify-topic') },
  ],
  sign: async (body, { secret }) => ({ headers: { [HEADER]: hmac(await secret(), [body], 'base64') } }),
};
