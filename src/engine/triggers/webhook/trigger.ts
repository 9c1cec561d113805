import type { TriggerModule } from '../trigger.ts';
import { Endpoint } from './endpoint.ts';
import type { WebhookSettings } from './provider.ts';
import { WebhookServer } from './server.ts';

export const trigger: TriggerModule<WebhookSettings> = {
  listensWhileOff: true,
  async start(settings, context) {
    await context.services.shared(WebhookServer).add(new Endpoint(settings, context), context.signal);
    return {};
  },
};
