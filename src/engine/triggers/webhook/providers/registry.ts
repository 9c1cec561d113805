import type { WebhookProviderName } from '../../../../schema/kinds.ts';
import type { Provider } from '../provider.ts';
import { generic } from './generic.ts';
import { github } from './github.ts';
import { gitlab } from './gitlab.ts';
import { meta } from './meta.ts';
import { microsoftGraph } from './microsoft-graph.ts';
import { shopify } from './shopify.ts';
import { slack } from './slack.ts';
import { sns } from './sns.ts';
import { standardWebhooks } from './standard-webhooks.ts';
import { stripe } from './stripe.ts';
import { twilio } from './twilio.ts';

export const PROVIDERS: Record<WebhookProviderName, Provider> = {
  generic,
  github,
  stripe,
  slack,
  shopify,
  twilio,
  microsoft_graph: microsoftGraph,
  meta,
  sns,
  gitlab,
  standard_webhooks: standardWebhooks,
};
