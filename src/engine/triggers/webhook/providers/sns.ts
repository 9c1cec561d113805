import { verify, X509Certificate, type KeyObject } from 'node:crypto';
import { messageOf } from '../../../../schema/errors.ts';
import type { JsonObject } from '../../../../schema/json.ts';
import { KB, SECOND } from '../../../../schema/units.ts';
import { download } from '../../../net/download.ts';
import { NetError, statusFault } from '../../../net/errors.ts';
import type { Services } from '../../../services.ts';
import type { Provider } from '../provider.ts';
import { Refusal, textReply } from '../reply.ts';

const CONFIRMATION_FIELDS = [
  'Message',
  'MessageId',
  'SubscribeURL',
  'Timestamp',
  'Token',
  'TopicArn',
  'Type',
];
const SIGNED_FIELDS = new Map([
  ['Notification', ['Message', 'MessageId', 'Subject', 'Timestamp', 'TopicArn', 'Type']],
  ['SubscriptionConfirmation', CONFIRMATION_FIELDS],
  ['UnsubscribeConfirmation', CONFIRMATION_FIELDS],
]);
const ALGORITHMS = new Map([
  ['1', 'sha1'],
  ['2', 'sha256'],
]);
const MOST_CERTIFICATES = 50;

/** The sender chooses these URLs, so only SNS itself, in the topic's own region, is ever asked. */
function isAtSns(url: string | undefined, topicArn: string): url is string {
  const [, partition, , region] = topicArn.split(':');
  return (
    url?.startsWith(`https://sns.${region}.amazonaws.com${partition === 'aws-cn' ? '.cn' : ''}/`) ?? false
  );
}

async function askSns(services: Services, url: string): Promise<Buffer> {
  try {
    const { response, bytes } = await download(services, url, {
      maxBytes: 64 * KB,
      deadline: 10 * SECOND,
      redirect: 'manual',
    });
    if (!response.ok) throw statusFault(response, services.clock.now());
    return bytes;
  } catch (error) {
    // SNS drops a message on a 4xx, so that is kept for when SNS itself disowns the URL.
    if (error instanceof NetError && error.status && !error.passing) throw new Refusal(401, error.message);
    throw Refusal.forNow(503, messageOf(error));
  }
}

class SigningKeys {
  private readonly keys = new Map<string, KeyObject>();

  constructor(private readonly services: Services) {}

  async at(url: string): Promise<KeyObject> {
    const key = this.keys.get(url) ?? new X509Certificate(await askSns(this.services, url)).publicKey;
    if (this.keys.size >= MOST_CERTIFICATES) this.keys.clear();
    this.keys.set(url, key);
    return key;
  }
}

export const sns: Provider = {
  async verify(delivery, { services, settings: { topic_arn: topic = '' } }) {
    const fields = SIGNED_FIELDS.get(delivery.field('Type') ?? '');
    const algorithm = ALGORITHMS.get(delivery.field('SignatureVersion') ?? '');
    const certificate = delivery.field('SigningCertURL');
    if (!fields || !algorithm) throw new Refusal(401, 'It is not a signed SNS message. Is raw delivery on?');
    // Any AWS account can have SNS sign for a topic of its own.
    if (delivery.field('TopicArn') !== topic) throw new Refusal(401, 'Its topic is not the topic_arn');
    if (!isAtSns(certificate, topic) || !/^https:\/\/[^/]+\/[\w-]+\.pem$/.test(certificate)) return false;
    const signed = fields
      .filter((name) => delivery.field(name) !== undefined)
      .map((name) => `${name}\n${delivery.field(name)}\n`);
    const key = await services.shared(SigningKeys).at(certificate);
    const signature = Buffer.from(delivery.field('Signature') ?? '', 'base64');
    return verify(algorithm, Buffer.from(signed.join('')), key, signature);
  },

  async confirm(delivery, { services, settings }) {
    const type = delivery.field('Type');
    if (type === 'Notification') return undefined;
    // Visiting the URL of an UnsubscribeConfirmation would subscribe again.
    if (type === 'SubscriptionConfirmation') {
      const url = delivery.field('SubscribeURL');
      if (!isAtSns(url, settings.topic_arn!)) throw new Refusal(401, 'Its SubscribeURL is not at SNS');
      await askSns(services, url);
    }
    return textReply('');
  },

  eventsOf: (delivery) => [
    {
      id: delivery.field('MessageId'),
      type: delivery.field('Type'),
      // Whoever has the UnsubscribeURL can end the subscription.
      body: { ...(delivery.body as JsonObject), Signature: undefined, UnsubscribeURL: undefined },
      text: delivery.field('Message'),
    },
  ],
};
