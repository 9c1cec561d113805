import type { WebhookProviderName } from './kinds.ts';
import { KB, MB } from './units.ts';

export interface WebhookSetup {
  label: string;
  /**
   * Who chooses the secret. `ours` is generated unless `secret` names one; `theirs` comes from the
   * provider, so `secret` must name it.
   */
  secret: 'ours' | 'theirs' | 'none';
  /** What the provider calls it. */
  secretLabel?: string;
  /** The settings that this provider takes beside `secret`, `max_body` and `rate_limit`. */
  takes: ('verification' | 'signature_header' | 'signature_prefix' | 'verify_token' | 'topic_arn')[];
  /** The default of `max_body`. */
  maxBody: number;
  /** Plain text, in order. */
  steps: string[];
  /** What becomes of an event that is sent while no engine runs. */
  whileAway: string;
}

export const WEBHOOK_SETUP: Record<WebhookProviderName, WebhookSetup> = {
  generic: {
    label: 'Any sender',
    secret: 'ours',
    secretLabel: 'Secret',
    takes: ['verification', 'signature_header', 'signature_prefix'],
    maxBody: 256 * KB,
    steps: [
      'Copy the URL and the secret.',
      'POST JSON, a form or text, with X-Unprompted-Signature: sha256= and the HMAC-SHA256 of the body in hex. The curl line shows how.',
      'Send an Idempotency-Key header if the sender may repeat itself.',
    ],
    whileAway: 'The connection is refused, so the sender must try again.',
  },
  github: {
    label: 'GitHub',
    secret: 'ours',
    secretLabel: 'Secret',
    takes: [],
    maxBody: 25 * MB,
    steps: [
      'In the repository or organisation, open Settings, Webhooks, Add webhook.',
      'Paste the public URL as Payload URL, and the secret as Secret.',
      'Choose the events, and add the webhook.',
    ],
    whileAway: 'Lost: GitHub does not retry. Send it again from Recent Deliveries.',
  },
  stripe: {
    label: 'Stripe',
    secret: 'theirs',
    secretLabel: 'Signing secret',
    takes: [],
    maxBody: MB,
    steps: [
      'In the Dashboard, open Webhooks and add a destination with the public URL.',
      'Store its signing secret (whsec_…) as the secret that this webhook names.',
    ],
    whileAway: 'Retried for 3 days; in a sandbox, for a few hours.',
  },
  slack: {
    label: 'Slack',
    secret: 'theirs',
    secretLabel: 'Signing Secret',
    takes: [],
    maxBody: MB,
    steps: [
      "Store the Signing Secret from your app's Basic Information as the secret that this webhook names.",
      'Paste the public URL as the Request URL of Event Subscriptions, a slash command or Interactivity.',
    ],
    whileAway: 'Events are retried for about 5 minutes, then lost. Commands are lost at once.',
  },
  shopify: {
    label: 'Shopify',
    secret: 'theirs',
    secretLabel: 'Client secret',
    takes: [],
    maxBody: 5 * MB,
    steps: [
      "Store your app's client secret, or the key shown beside the shop's webhooks, as the secret that this webhook names.",
      'Subscribe the public URL to a topic, in the JSON format.',
    ],
    whileAway: 'Retried for 4 hours. After that Shopify may delete the subscription.',
  },
  twilio: {
    label: 'Twilio',
    secret: 'theirs',
    secretLabel: 'Auth Token',
    takes: [],
    maxBody: 256 * KB,
    steps: [
      'Set webhooks.public_url in config.yaml: Twilio signs the address that it calls.',
      "Store the account's Auth Token as the secret that this webhook names.",
      "Paste the public URL as the number's or service's webhook.",
    ],
    whileAway: 'Lost, unless you set retries or a fallback URL at Twilio.',
  },
  microsoft_graph: {
    label: 'Microsoft Graph',
    secret: 'ours',
    secretLabel: 'clientState',
    takes: [],
    maxBody: 5 * MB,
    steps: [
      'Create a subscription with the public URL as notificationUrl and the secret as clientState.',
      'Renew it before it expires, for instance from a schedule with an http action.',
    ],
    whileAway: 'Retried for 4 hours.',
  },
  meta: {
    label: 'Meta',
    secret: 'theirs',
    secretLabel: 'App Secret',
    takes: ['verify_token'],
    maxBody: 5 * MB,
    steps: [
      "Store the App Secret from your app's basic settings as the secret that this webhook names.",
      "Under Webhooks, paste the public URL as Callback URL and this webhook's verify token as Verify Token.",
      'Subscribe to the fields that you want.',
    ],
    whileAway: 'Retried for 36 hours.',
  },
  sns: {
    label: 'Amazon SNS',
    secret: 'none',
    takes: ['topic_arn'],
    maxBody: 2 * MB,
    steps: [
      "Enter the topic's ARN. Messages of any other topic are refused.",
      'Subscribe the public URL to the topic over HTTPS, with raw message delivery off. The subscription confirms itself.',
    ],
    whileAway: "Retried for about a minute, then lost. A topic's delivery policy can make that an hour.",
  },
  gitlab: {
    label: 'GitLab',
    secret: 'ours',
    secretLabel: 'Secret token',
    takes: [],
    maxBody: 25 * MB,
    steps: [
      'In the project or group, open Settings, Webhooks, Add new webhook.',
      "Paste the public URL, and the secret as Secret token. To use GitLab's signing token instead, store it and name it as the secret.",
      'Choose the events, and add the webhook.',
    ],
    whileAway: 'Lost, and GitLab pauses the webhook after 4 failures in a row.',
  },
  standard_webhooks: {
    label: 'Standard Webhooks',
    secret: 'theirs',
    secretLabel: 'Signing secret',
    takes: [],
    maxBody: MB,
    steps: [
      'Add the public URL as an endpoint at the sender.',
      "Store the endpoint's signing secret (whsec_…) or public key (whpk_…) as the secret that this webhook names.",
    ],
    whileAway: 'Most senders retry for about 3 days.',
  },
};
