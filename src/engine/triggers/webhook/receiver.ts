import { missingSecret } from '../../secrets/secrets.ts';
import type { Services } from '../../services.ts';
import { generatedSecretName, pathOf } from './address.ts';
import type { Receiver, WebhookSettings } from './provider.ts';
import { Refusal } from './reply.ts';

export function receiverOf(
  key: string,
  token: string,
  settings: WebhookSettings,
  services: Services,
): Receiver {
  const { secrets } = services;
  const generated = {
    secret: generatedSecretName(key, 'secret'),
    verify_token: generatedSecretName(key, 'verify_token'),
  };
  return {
    services,
    settings,
    path: pathOf(token),
    async secret(role = 'secret') {
      const named = settings[role];
      // A pasted secret often brings a line break along.
      const secret = (await secrets.read(named ?? generated[role]))?.trim();
      if (secret) return secret;
      if (secrets.problem) throw Refusal.forNow(503, "The secrets can't be read");
      // A secret is generated when it is first shown, so until then nobody can have it.
      if (named === undefined) throw new Refusal(401, "This webhook's secret has not been copied yet");
      const inEditor = `The secret ${named} is kept in the editor, and no window is open`;
      throw Refusal.forNow(503, secrets.needsWindow(named) ? inEditor : missingSecret(named));
    },
  };
}
