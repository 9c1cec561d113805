import type { When } from '../files/when.ts';
import type { TriggerSettings } from '../kinds.ts';
import type { Finding } from '../problem.ts';
import { PROVIDER_LABELS } from '../sentence.ts';
import { MB } from '../units.ts';
import { WEBHOOK_SETUP } from '../webhook-setup.ts';
import { quoted } from '../words.ts';
import { checkHeaders, checkUrl, HEADER_NAME } from './urls.ts';
import { checkFixed, checkOnlySecrets, checkSecretName, found } from './values.ts';

const PROVIDER_KEYS = [
  'verification',
  'signature_header',
  'signature_prefix',
  'verify_token',
  'topic_arn',
] as const;
const TOPIC_ARN = /^arn:aws(?:-cn|-us-gov)?:sns:[a-z]{2}(?:-[a-z]+)+-\d+:\d{12}:[\w.-]+$/;

function checkWebhook(webhook: TriggerSettings<'webhook'>): Finding[] {
  const { provider, secret, signature_header: header, topic_arn: topic, max_body: maxBody } = webhook;
  const setup = WEBHOOK_SETUP[provider];
  const label = PROVIDER_LABELS[provider];
  const at = (key: string, message: string | false): Finding[] => found(['when', 'webhook', key], message);
  const usesNoSecret = setup.secret === 'none' || webhook.verification === 'none';
  return [
    ...PROVIDER_KEYS.flatMap((key) =>
      at(
        key,
        webhook[key] !== undefined &&
          !setup.takes.includes(key) &&
          `"${key}" does not go with the provider ${provider}`,
      ),
    ),
    ...at(
      'secret',
      setup.secret === 'theirs' &&
        secret === undefined &&
        `A ${label} webhook needs "secret": the name of a secret that holds the key from ${label}`,
    ),
    ...at(
      'secret',
      usesNoSecret &&
        secret !== undefined &&
        'This webhook checks no secret, so "secret" would protect nothing',
    ),
    ...checkSecretName(secret, ['when', 'webhook', 'secret']),
    ...checkSecretName(webhook.verify_token, ['when', 'webhook', 'verify_token']),
    ...at(
      'signature_header',
      header !== undefined && !HEADER_NAME.test(header) && '"signature_header" must be the name of a header',
    ),
    ...at(
      'topic_arn',
      provider === 'sns' &&
        !TOPIC_ARN.test(topic ?? '') &&
        'Any AWS account can sign a message, so "topic_arn" must name your topic, as in arn:aws:sns:us-east-1:123456789012:alerts',
    ),
    ...at(
      'max_body',
      maxBody !== undefined &&
        (maxBody < 1 || maxBody > 100 * MB) &&
        '"max_body" must be between 1B and 100MB',
    ),
  ];
}

/** Refuses globs that could never match. */
function checkFolder({ path, recursive, ...lists }: TriggerSettings<'folder'>): Finding[] {
  return (['include', 'exclude'] as const).flatMap((key) =>
    (lists[key] ?? []).flatMap((glob, index) => {
      const plain = glob.replace(/^!/, '').replaceAll('\\', '/');
      const isWhole =
        /^(~|[a-z]:)\//i.test(plain) || (/^\/./.test(path) && plain.startsWith(path.replace(/\/?$/, '/')));
      const isDeep = /^[^{!]*\//.test(glob.replaceAll('\\', '/').replace(/^\.?\/|\*\*\//g, ''));
      return found(
        ['when', 'folder', key, index],
        isWhole
          ? `${quoted(glob)} is a whole path, but a glob starts inside the watched folder`
          : key === 'include' &&
              isDeep &&
              !recursive &&
              `${quoted(glob)} is in a subfolder, so it needs "recursive: true"`,
      );
    }),
  );
}

export function checkTrigger({ feed, page, stream, ...others }: When): Finding[] {
  const fetched = Object.entries({ feed, page, stream }).flatMap(([kind, settings]) => {
    if (!settings) return [];
    const { url, headers, ...rest } = settings;
    const path = ['when', kind];
    return [
      ...found([...path, 'url'], url.length === 0 && `"url" can't be empty`),
      ...[url].flat().flatMap((one, index) => checkUrl(one, [...path, 'url', index])),
      ...checkHeaders(headers, [...path, 'headers']),
      ...checkOnlySecrets({ url, headers }, path),
      ...checkFixed(rest, path),
    ];
  });
  const silent = Object.entries({ folder: others.folder, app: others.app, stream }).flatMap(
    ([kind, settings]) =>
      found(
        ['when', kind, 'events'],
        settings?.events?.length === 0 && 'With no "events" it would never run',
      ),
  );
  return [
    ...fetched,
    ...silent,
    ...checkFixed(others, ['when']),
    ...(others.folder ? checkFolder(others.folder) : []),
    ...(others.webhook ? checkWebhook(others.webhook) : []),
  ];
}
