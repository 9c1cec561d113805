import type { WebhooksApi } from '../../schema/rpc/webhooks.ts';
import type { Services } from '../services.ts';

type Manage = typeof import('../triggers/webhook/manage.ts');
const manage = (): Promise<Manage> => import('../triggers/webhook/manage.ts');

export function webhooksApi(services: Services): WebhooksApi {
  return {
    webhookDetails: async (ref) => (await manage()).detailsOf(services, ref),
    sendTestDelivery: async (ref, body) =>
      (await manage()).sendTestDelivery(services, ref, body ?? undefined),
    rotateWebhook: async (ref, what) => (await manage()).rotate(services, ref, what),
  };
}
