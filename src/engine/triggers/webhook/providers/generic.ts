import type { Provider, WebhookSettings } from '../provider.ts';
import { hmac, isSame } from '../signatures.ts';

const HEX_LENGTH = 64;

function schemeOf(settings: WebhookSettings): { shared: boolean; header: string; prefix: string } {
  const shared = settings.verification === 'shared_secret_header';
  return {
    shared,
    header: settings.signature_header ?? (shared ? 'X-Unprompted-Secret' : 'X-Unprompted-Signature'),
    prefix: settings.signature_prefix ?? (shared ? '' : 'sha256='),
  };
}

export const generic: Provider = {
  async verify(delivery, { settings, secret }) {
    if (settings.verification === 'none') return true;
    const { shared, header, prefix } = schemeOf(settings);
    const key = await secret();
    const value = delivery.header(header.toLowerCase());
    if (!value?.startsWith(prefix)) return false;
    const given = value.slice(prefix.length).trim();
    if (shared) return isSame(given, key);
    return given.length === HEX_LENGTH
      ? isSame(given.toLowerCase(), hmac(key, [delivery.bytes], 'hex'))
      : isSame(given, hmac(key, [delivery.bytes], 'base64'));
  },

  eventsOf: (delivery) => [
    { type: delivery.header('x-event-type') ?? delivery.field('event_type') ?? delivery.field('type') },
  ],

  async sign(body, { settings, secret }) {
    if (settings.verification === 'none') return { headers: {} };
    const { shared, header, prefix } = schemeOf(settings);
    const key = await secret();
    return { headers: { [header]: prefix + (shared ? key : hmac(key, [body], 'hex')) } };
  },
};
