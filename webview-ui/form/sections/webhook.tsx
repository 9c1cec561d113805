import type { JSX } from 'preact';
import { WEBHOOK_PROVIDERS, type WebhookProviderName } from '../../../src/schema/kinds.ts';
import { formatSize } from '../../../src/schema/units.ts';
import { WEBHOOK_SETUP, type WebhookSetup } from '../../../src/schema/webhook-setup.ts';
import { Banner, Button, Link } from '../../controls/index.ts';
import { awaitedSecret } from '../draft/awaited-secret.ts';
import { useForm, useKindSwitch } from '../draft/context.ts';
import type { Path } from '../draft/paths.ts';
import { isUnsaved } from '../draft/state.ts';
import { choicesOf, including, Picker, Select } from '../fields/choice.tsx';
import { number } from '../fields/codecs.ts';
import { Columns } from '../fields/layout.tsx';
import { Text } from '../fields/text.tsx';
import { host } from '../host.ts';

const PATH = ['when', 'webhook'];
const at = (key: string): Path => [...PATH, key];

const PROVIDERS = WEBHOOK_PROVIDERS.map((value) => ({ value, label: WEBHOOK_SETUP[value].label }));
const VERIFICATIONS = {
  hmac_sha256: 'A signature of the body (HMAC-SHA256)',
  shared_secret_header: 'The secret in a header',
  none: 'Nothing but the unguessable address',
};

function useProvider(): [string, WebhookSetup] {
  const provider = String(useForm().get(at('provider')) ?? 'generic');
  const known = WEBHOOK_PROVIDERS.find((name) => name === provider);
  return [provider, WEBHOOK_SETUP[known ?? 'generic']];
}

function SecretName(props: {
  path: Path;
  label: string;
  required?: boolean;
  placeholder?: string;
}): JSX.Element {
  const hint = (
    <>
      The name of a stored secret, never the secret itself.{' '}
      <Link onClick={() => host.command('manageSecrets')}>Manage secrets</Link>
    </>
  );
  return <Text {...props} hint={hint} suggestions={useForm().offers.secrets.map((name) => ({ name }))} />;
}

function SetupSteps({ setup }: { setup: WebhookSetup }): JSX.Element {
  const { draft } = useForm();
  const key = isUnsaved(draft) ? undefined : draft.file?.key;
  return (
    <div class="card stack">
      <h3>Set-up</h3>
      <ol>
        {!key && <li>Save, which gives this webhook its URL.</li>}
        {setup.steps.map((step) => (
          <li key={step}>{step}</li>
        ))}
      </ol>
      <p class="hint">
        The URL is on this computer. A sender on the internet needs a tunnel to it: put the tunnel's address
        in <Link onClick={() => host.command('openConfig')}>config.yaml</Link> as <code>public_url</code>.
      </p>
      <p class="hint">What if an event is sent while no editor or service is running? {setup.whileAway}</p>
      {key && (
        <div class="row">
          <Button secondary icon="copy" onClick={() => host.command('copyWebhookUrl', key)}>
            Copy URL
          </Button>
          {setup.secret === 'ours' && (
            <Button secondary icon="key" onClick={() => host.command('copyWebhookSecret', key)}>
              Copy secret
            </Button>
          )}
          <Button secondary icon="send" onClick={() => host.command('sendTestDelivery', key)}>
            Send a test delivery
          </Button>
        </div>
      )}
    </div>
  );
}

export function Webhook(): JSX.Element {
  const [provider, setup] = useProvider();
  const { automation, offers } = useForm();
  const awaited = awaitedSecret(automation, offers.secrets);
  const switchTo = useKindSwitch(PATH, provider);
  const change = (next: string): void => {
    const { secret, takes } = WEBHOOK_SETUP[next as WebhookProviderName];
    const prefix = next.toUpperCase();
    switchTo(next, {
      provider: next,
      ...(secret === 'theirs' && { secret: `${prefix}_SECRET` }),
      ...(takes.includes('topic_arn') && { topic_arn: '' }),
    });
  };
  return (
    <>
      <Picker label="Sender" value={provider} options={including(PROVIDERS, provider)} onChange={change} />
      {setup.secret === 'theirs' && <SecretName path={at('secret')} label={setup.secretLabel!} required />}
      {setup.takes.includes('verify_token') && <SecretName path={at('verify_token')} label="Verify token" />}
      {setup.takes.includes('topic_arn') && <Text path={at('topic_arn')} label="Topic ARN" required />}
      {awaited && (
        <Banner kind="warning">
          You can save now, but deliveries are refused until the secret {awaited} is stored.
        </Banner>
      )}
      <SetupSteps setup={setup} />
    </>
  );
}

export function WebhookAdvanced(): JSX.Element {
  const [, { secret, secretLabel, takes, maxBody }] = useProvider();
  return (
    <>
      {secret === 'ours' && (
        <SecretName path={at('secret')} label={secretLabel!} placeholder="Generated for you" />
      )}
      {takes.includes('verification') && (
        <>
          <Select
            path={at('verification')}
            label="The sender proves itself with"
            options={choicesOf(VERIFICATIONS)}
            fallback="hmac_sha256"
          />
          <Columns>
            <Text path={at('signature_header')} label="Signature header" />
            <Text path={at('signature_prefix')} label="Signature prefix" />
          </Columns>
        </>
      )}
      <Columns>
        <Text path={at('max_body')} label="Largest body" placeholder={formatSize(maxBody)} />
        <Text path={at('rate_limit')} label="Most deliveries a minute" codec={number} placeholder="60" />
      </Columns>
    </>
  );
}
