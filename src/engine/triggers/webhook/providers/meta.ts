import type { Provider } from '../provider.ts';
import { Refusal, textReply } from '../reply.ts';
import { isSame, sha256 } from '../signatures.ts';
import { hubSignature } from './github.ts';

export const meta: Provider = {
  ...hubSignature,
  takesGet: true,

  async greet({ method, query }, { secret }) {
    if (method !== 'GET') return undefined;
    if (query['hub.mode'] === 'subscribe' && isSame(query['hub.verify_token'], await secret('verify_token')))
      return textReply(String(query['hub.challenge'] ?? ''));
    throw new Refusal(403, 'The verify token is wrong');
  },

  eventsOf: (delivery) => [
    {
      id: sha256(delivery.bytes),
      type: delivery.field('entry.0.changes.0.field') ?? delivery.field('object'),
    },
  ],
  acknowledge: (ours) => ({ ...ours, status: 200 }),
};
