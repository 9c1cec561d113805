/** A webhook's address and generated secrets. Every row asks for the address, so this stays light. */
import { randomBytes } from 'node:crypto';
import { HOME_SCOPE, splitKey } from '../../../schema/identity.ts';
import { hashOf } from '../../disk.ts';
import type { Services } from '../../services.ts';
import { State } from '../../store/state.ts';

export type SecretRole = 'secret' | 'verify_token';

const stateOf = (key: string, { store }: Services): State => new State(store, key, 'webhook');

export function storedToken(key: string, services: Services): string | undefined {
  return stateOf(key, services).get<string>('token');
}

/** Inside `store.write`. */
export function replaceToken(key: string, services: Services): void {
  stateOf(key, services).set('token', randomBytes(16).toString('hex'));
}

/** Made on first use. Undefined only if the store can't be written. */
export function tokenOf(key: string, services: Services): string | undefined {
  const token = storedToken(key, services);
  if (token !== undefined || !services.store.writable) return token;
  services.store.writeSoon(() => {
    // Whatever had this id before must not pass its secrets on.
    forgetWebhookSecrets(key, services);
    replaceToken(key, services);
  });
  return storedToken(key, services);
}

export const pathOf = (token: string): string => `/events/${token}`;

export function localBase({ config }: Services): string {
  return `http://127.0.0.1:${config.current.webhooks.port}`;
}

export function publicBase({ config }: Services): string | undefined {
  return config.current.webhooks.public_url?.replace(/\/+$/, '');
}

/** The address for the row. It is asked also when no trigger runs, and is the same ever after. */
export function webhookUrl(key: string, services: Services): string | null {
  const token = tokenOf(key, services);
  return token === undefined ? null : localBase(services) + pathOf(token);
}

/** No file can name it: `{{secrets.NAME}}` takes no slash, and no agent's id has a colon. */
export function generatedSecretName(key: string, role: SecretRole): string {
  const { scope, id } = splitKey(key);
  return `webhook:${id}${scope === HOME_SCOPE ? '' : `@${hashOf(scope).slice(0, 8)}`}/${role}`;
}

export function generateSecret(key: string, role: SecretRole, { secrets }: Services): string {
  const secret = randomBytes(32).toString('hex');
  secrets.set(generatedSecretName(key, role), secret);
  return secret;
}

export function forgetWebhookSecrets(key: string, { secrets }: Services): void {
  for (const role of ['secret', 'verify_token'] as const) {
    const name = generatedSecretName(key, role);
    if (secrets.sourceOf(name) === 'file') secrets.set(name, null);
  }
}
