import type { Provider } from '../provider.ts';
import { isSame } from '../signatures.ts';
import { standardWebhooks } from './standard-webhooks.ts';

const HEADER = 'x-gitlab-token';

export const gitlab: Provider = {
  // The secret is either the secret token, which is sent as it is, or the signing token.
  verify: async (delivery, receiver) =>
    isSame(delivery.header(HEADER), await receiver.secret()) ||
    ((await receiver.secret()).startsWith('whsec_') && standardWebhooks.verify(delivery, receiver)),
  eventsOf: (delivery) => [{ id: delivery.header('webhook-id'), type: delivery.header('x-gitlab-event') }],
  sign: async (_body, { secret }) => ({ headers: { [HEADER]: await secret() } }),
};
