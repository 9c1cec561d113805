import { checkCommand } from '../command-line.ts';
import type { Config, McpServerSettings } from '../files/config.ts';
import type { Finding, Path } from '../problem.ts';
import { checkEnvNames } from './programs.ts';
import { checkHeaders, checkUrl } from './urls.ts';
import { checkFixed, checkOnlySecrets, checkSecretName, found } from './values.ts';

/** It is written before a slash, in `PROVIDER/MODEL` or `SERVER/TOOL`. */
function checkName(path: Path): Finding[] {
  return found(
    path,
    !/^[\w.-]+$/.test(String(path.at(-1))) && 'This name may hold only letters, digits, ., _ and -',
  );
}

function checkServer({ command, env, url, headers }: McpServerSettings, path: Path): Finding[] {
  return [
    ...checkName(path),
    ...checkFixed(command, [...path, 'command']),
    ...found([...path, 'command'], command && checkCommand(command)[0]),
    ...checkEnvNames(env, [...path, 'env']),
    ...checkUrl(url, [...path, 'url']),
    ...checkHeaders(headers, [...path, 'headers']),
    ...checkOnlySecrets({ env, url, headers }, path),
  ];
}

export function checkConfig({
  providers,
  mcp_servers: servers,
  webhooks,
  default_model: model,
}: Config): Finding[] {
  const publicUrl = ['webhooks', 'public_url'];
  return [
    ...checkFixed({ default_model: model, providers, webhooks }, []),
    ...Object.entries(providers).flatMap(([name, { url, key }]) => [
      ...checkName(['providers', name]),
      ...checkUrl(url, ['providers', name, 'url']),
      ...checkSecretName(key, ['providers', name, 'key']),
    ]),
    ...Object.entries(servers).flatMap(([name, server]) => checkServer(server, ['mcp_servers', name])),
    ...checkUrl(webhooks.public_url, publicUrl),
    ...found(
      publicUrl,
      /[?#]/.test(webhooks.public_url ?? '') &&
        `"public_url" can't have a query, because each webhook's path is added to it`,
    ),
  ];
}
