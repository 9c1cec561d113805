import type { WebhooksApi } from '../../schema/rpc/webhooks.ts';
import type { Services } from '../services.ts';

export function webhooksApi(_services: Services): WebhooksApi {
  return {} as WebhooksApi;
}
