import { isObject } from '../../../../schema/json.ts';
import type { Provider } from '../provider.ts';
import { textReply } from '../reply.ts';
import { hmac, isSame, requireFresh, secondsNow } from '../signatures.ts';

const SIGNATURE = 'x-slack-signature';
const TIME = 'x-slack-request-timestamp';
const signatureOf = (time: string, body: string | Buffer, secret: string): string =>
  `v0=${hmac(secret, [`v0:${time}:`, body], 'hex')}`;

export const slack: Provider = {
  greet: (delivery) => (delivery.isForm && delivery.field('ssl_check') === '1' ? textReply('') : undefined),

  async verify(delivery, receiver) {
    const time = delivery.header(TIME) ?? '';
    const expected = signatureOf(time, delivery.bytes, await receiver.secret());
    return isSame(delivery.header(SIGNATURE), expected) && requireFresh(time, receiver);
  },

  confirm: (delivery) =>
    delivery.field('type') === 'url_verification' ? textReply(delivery.field('challenge') ?? '') : undefined,

  eventsOf(outer) {
    const delivery = outer.unwrapped();
    return [
      {
        id: delivery.field('event_id') ?? delivery.field('trigger_id'),
        type: delivery.field('event.type') ?? delivery.field('command') ?? delivery.field('type'),
        // The token is Slack's older way to authenticate.
        body: isObject(delivery.body) ? { ...delivery.body, token: undefined } : delivery.body,
      },
    ];
  },

  // Slack shows the body of the reply to whoever typed a command.
  acknowledge: () => textReply(''),

  async sign(body, receiver) {
    const time = secondsNow(receiver);
    return { headers: { [TIME]: time, [SIGNATURE]: signatureOf(time, body, await receiver.secret()) } };
  },
};
