import type { JsonObject } from '../../../schema/json.ts';
import type { TriggerEvent } from '../trigger.ts';
import type { Delivery } from './delivery.ts';
import type { WebhookEvent, WebhookSettings } from './provider.ts';

const AUTHENTICATING = /auth(?!or\b)|cookie|credential|hmac|jwt|key$|password|secret|session|signature|token/;
/** These say nothing of the event, and a proxy's may hold the webhook's URL. */
const OF_TRANSPORT =
  /^(accept|accept-.*|connection|content-length|host|referer|sec-.*|transfer-encoding|x-(forwarded|original|envoy)-.*)$/;

function headersOf({ headers }: Delivery, settings: WebhookSettings): JsonObject {
  const signatureHeader = settings.signature_header?.toLowerCase();
  const kept: JsonObject = {};
  for (const name in headers) {
    if (name !== signatureHeader && !OF_TRANSPORT.test(name) && !AUTHENTICATING.test(name))
      kept[name] = headers[name];
  }
  return kept;
}

export function triggerEventOf(
  event: WebhookEvent,
  delivery: Delivery,
  settings: WebhookSettings,
): TriggerEvent {
  const id = event.id ?? delivery.header('idempotency-key');
  const { body = delivery.body, type } = event;
  const text = event.text ?? (body === delivery.body ? delivery.text : JSON.stringify(body));
  const webhook = {
    body,
    query: delivery.query,
    headers: headersOf(delivery, settings),
    event_type: type,
    id,
  };
  const isParsedText = body === delivery.body && text === delivery.text && delivery.isJson;
  return {
    repeatKey: id,
    values: { text, webhook },
    parsedText: isParsedText ? ['webhook', 'body'] : undefined,
  };
}
