import type { ModelInfo } from '../../schema/model.ts';
import { MB, SECOND } from '../../schema/units.ts';
import { download, type DownloadOptions } from '../net/download.ts';
import { statusFault } from '../net/errors.ts';
import type { Services } from '../services.ts';
import type { Provider } from './providers.ts';

const DEADLINE = 5 * SECOND;
const NOT_FOR_CHAT =
  /embed|rerank|whisper|tts|audio|realtime|transcribe|moderation|dall-e|gpt-image|sora|davinci|babbage/i;

async function getJson<Body>(
  services: Services,
  url: string,
  init: Partial<DownloadOptions> = {},
): Promise<Body> {
  const options = { ...init, maxBytes: 16 * MB, deadline: DEADLINE, signal: services.signal };
  const { response, bytes } = await download(services, url, options);
  if (!response.ok) throw statusFault(response, services.clock.now());
  return JSON.parse(bytes.toString()) as Body;
}

/** The chat models that a server has, in its own order. */
export async function listProvider(provider: Provider, services: Services): Promise<ModelInfo[]> {
  const key = provider.key && (await services.secrets.read(provider.key));
  if (provider.key && !key) return [];
  const headers: Record<string, string> =
    provider.api === 'anthropic'
      ? { 'anthropic-version': '2023-06-01', 'x-api-key': key ?? '' }
      : { ...(key && { authorization: `Bearer ${key}` }) };
  if (provider.api === 'ollama') return listOllama(provider, headers, services);
  const { data } = await getJson<{ data: { id: string; display_name?: string }[] }>(
    services,
    `${provider.url}/models`,
    { headers },
  );
  return data
    .filter(({ id }) => !NOT_FOR_CHAT.test(id))
    .map(({ id, display_name }) => ({
      id: `${provider.name}/${id}`,
      label: display_name ?? id,
      local: provider.local,
    }));
}

async function listOllama(
  { name: provider, url, local }: Provider,
  headers: Record<string, string>,
  services: Services,
): Promise<ModelInfo[]> {
  const { models } = await getJson<{ models: { name: string }[] }>(services, `${url}/api/tags`, { headers });
  const described = models.map(async ({ name }): Promise<ModelInfo[]> => {
    const { capabilities } = await getJson<{ capabilities?: string[] }>(services, `${url}/api/show`, {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json' },
      body: JSON.stringify({ model: name }),
    }).catch(() => ({ capabilities: undefined }));
    if (capabilities ? !capabilities.includes('completion') : NOT_FOR_CHAT.test(name)) return [];
    const label = name.replace(/:latest$/, '');
    const tools = capabilities?.includes('tools');
    const images = capabilities?.includes('vision');
    return [{ id: `${provider}/${label}`, label, aliases: [`${label}:latest`], tools, images, local }];
  });
  return (await Promise.all(described)).flat();
}
