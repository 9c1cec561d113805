/** What the user can do with a webhook: copy its details, try it, and rotate them. */
import { UserError } from '../../../schema/errors.ts';
import type { WebhookDetails } from '../../../schema/rpc/webhooks.ts';
import { MB, SECOND } from '../../../schema/units.ts';
import { WEBHOOK_SETUP } from '../../../schema/webhook-setup.ts';
import { download } from '../../net/download.ts';
import { structureIn } from '../../net/json.ts';
import type { Services } from '../../services.ts';
import {
  generatedSecretName,
  generateSecret,
  localBase,
  publicBase,
  replaceToken,
  tokenOf,
  type SecretRole,
} from './address.ts';
import type { Receiver } from './provider.ts';
import { PROVIDERS } from './providers/registry.ts';
import { receiverOf } from './receiver.ts';
import { Refusal } from './reply.ts';
import { WebhookServer } from './server.ts';

interface Webhook extends Receiver {
  key: string;
  roles: SecretRole[];
}

/** Generates whatever it lacks, and has that on disk before anyone sees it. */
async function webhookAt(services: Services, ref: string): Promise<Webhook> {
  const { source, plan, blocker } = services.automations.find(ref);
  const { key, id } = source;
  if (!plan) throw new UserError(`${id} needs attention: ${blocker}`);
  const settings = plan.automation.spec.when.webhook;
  if (!settings) throw new UserError(`${id} is not a webhook`, 'usage');
  const token = await services.store.write(() => tokenOf(key, services)!);
  const { secret, takes } = WEBHOOK_SETUP[settings.provider];
  const roles: SecretRole[] = secret === 'none' || settings.verification === 'none' ? [] : ['secret'];
  if (takes.includes('verify_token')) roles.push('verify_token');
  for (const role of roles) {
    if (!settings[role] && !services.secrets.sourceOf(generatedSecretName(key, role)))
      generateSecret(key, role, services);
  }
  return { ...receiverOf(key, token, settings, services), key, roles };
}

async function curlLineOf(webhook: Webhook, url: string): Promise<string> {
  // No way to quote JSON works in both cmd and PowerShell, so Windows gets a form.
  const windows = process.platform === 'win32';
  const quote = (word: string): string => (windows ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`);
  const body = windows ? 'message=Hello' : '{"message":"Hello"}';
  const { headers } = await PROVIDERS.generic.sign!(body, webhook);
  const lines = Object.entries({ ...(!windows && { 'Content-Type': 'application/json' }), ...headers });
  const options = lines.map(([name, value]) => `-H ${quote(`${name}: ${value}`)}`);
  return [windows ? 'curl.exe' : 'curl', url, ...options, '-d', quote(body)].join(' ');
}

export async function detailsOf(services: Services, ref: string): Promise<WebhookDetails> {
  const webhook = await webhookAt(services, ref);
  const { path, roles, settings } = webhook;
  const read = async (role: SecretRole): Promise<string | null> =>
    roles.includes(role) ? webhook.secret(role).catch(() => null) : null;
  const url = localBase(services) + path;
  const outside = publicBase(services);
  return {
    url,
    publicUrl: outside ? outside + path : null,
    secret: await read('secret'),
    verifyToken: await read('verify_token'),
    curl: settings.provider === 'generic' ? await curlLineOf(webhook, url).catch(() => null) : null,
  };
}

/** Goes through the real server, so it starts a real run. */
export async function sendTestDelivery(
  services: Services,
  ref: string,
  // The time keeps one from being taken for a repeat of the last.
  body = JSON.stringify({ message: 'Test delivery', sent_at: new Date(services.clock.now()).toISOString() }),
): Promise<{ status: number; body: string }> {
  const webhook = await webhookAt(services, ref);
  const { provider } = webhook.settings;
  const obstacle =
    services.automations.get(webhook.key)?.blocker ?? services.shared(WebhookServer).obstacleTo(webhook.key);
  if (obstacle) throw new UserError(obstacle);
  const signed = await PROVIDERS[provider].sign?.(body, webhook).catch((error: unknown) => {
    throw error instanceof Refusal ? new UserError(error.message) : error;
  });
  if (!signed)
    throw new UserError(`Only ${WEBHOOK_SETUP[provider].label} can sign a delivery. Send one from there`);
  const type = structureIn(signed.body ?? body) ? 'application/json' : 'text/plain';
  const { response, bytes } = await download(
    services,
    localBase(services) + webhook.path + (signed.search ?? ''),
    {
      method: 'POST',
      headers: { 'content-type': type, ...signed.headers },
      body: signed.body ?? body,
      maxBytes: MB,
      deadline: 15 * SECOND,
    },
  );
  return { status: response.status, body: bytes.toString() };
}

export async function rotate(
  services: Services,
  ref: string,
  what: 'url' | 'secret',
): Promise<WebhookDetails> {
  const { key, roles, settings } = await webhookAt(services, ref);
  if (what === 'url') {
    await services.store.write(() => replaceToken(key, services));
    services.shared(WebhookServer).reroute();
    services.events.emit('rowsChanged', [key]);
  } else {
    if (!roles.includes('secret')) throw new UserError('This webhook has no secret');
    if (settings.secret)
      throw new UserError(`This webhook uses the secret ${settings.secret}. To rotate it, set that anew`);
    generateSecret(key, 'secret', services);
  }
  return detailsOf(services, key);
}
