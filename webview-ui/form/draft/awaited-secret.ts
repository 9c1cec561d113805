import type { Automation } from '../../../src/schema/files/automation.ts';
import type { Finding } from '../../../src/schema/problem.ts';
import { WEBHOOK_SETUP } from '../../../src/schema/webhook-setup.ts';

/**
 * The name of a provider's secret that is not stored yet. It must not block Save: Stripe, for one,
 * issues the secret only once it has the URL, and there is no URL before saving.
 */
export function awaitedSecret(automation: Automation | undefined, stored: string[]): string | undefined {
  const webhook = automation?.when.webhook;
  if (!webhook?.secret || WEBHOOK_SETUP[webhook.provider].secret !== 'theirs') return undefined;
  return stored.includes(webhook.secret) ? undefined : webhook.secret;
}

/** The problems that stand in the way of saving. */
export function blocking(
  problems: Finding[],
  automation: Automation | undefined,
  stored: string[],
): Finding[] {
  const awaited = awaitedSecret(automation, stored);
  return problems.filter(
    ({ path, message }) => !(awaited && path[0] === 'when' && message.includes(awaited)),
  );
}
