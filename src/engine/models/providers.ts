import type { ProviderSettings } from '../../schema/files/config.ts';
import type { Services } from '../services.ts';

export const EDITOR = 'editor';
export const AUTO = 'auto';

/** A server that has models. The editor's are reached through a window instead. */
export interface Provider {
  name: string;
  api: ProviderSettings['api'];
  /** With no slash at its end. Ollama's is its root; the others' include `/v1`. */
  url: string;
  /** The name of the secret that holds its key, if it needs one. */
  key?: string;
  local: boolean;
}

const HOSTED = {
  openai: { variable: 'OPENAI_BASE_URL', url: 'https://api.openai.com/v1', key: 'OPENAI_API_KEY' },
  anthropic: {
    variable: 'ANTHROPIC_BASE_URL',
    url: 'https://api.anthropic.com/v1',
    key: 'ANTHROPIC_API_KEY',
  },
};
const BUILT_IN = ['ollama', 'openai', 'anthropic'] as const;
const THIS_COMPUTER = /^\w+:\/\/(?:localhost|127(?:\.\d+){3}|\[::1\])(?:[:/]|$)/i;

/** A model's own name may hold slashes too. */
export function splitModel(id: string): { provider: string; model: string } {
  const [provider = '', ...rest] = id.split('/');
  return { provider, model: rest.join('/') };
}

/** What a file's `model` stands for: one model, or `auto`. */
export function wantedModel(model: string | undefined, { config }: Services): string {
  return model ?? config.current.default_model ?? AUTO;
}

/** Those of config.yaml first. */
export function providerNames({ config }: Services): string[] {
  return [...new Set([...Object.keys(config.current.providers), ...BUILT_IN])].filter(
    (name) => name !== EDITOR,
  );
}

/** Ollama's own variable may leave out the scheme, host or port. Empty, it turns Ollama off. */
function ollamaAddress(host = '127.0.0.1'): string {
  const address = host
    .trim()
    .replace(/^(\w+:\/\/)?(?:0\.0\.0\.0|(?=:\d))/, (_, scheme = '') => `${scheme}127.0.0.1`);
  if (!address || address.includes('://')) return address;
  return `http://${address}${/:\d+/.test(address.replace(/^\[.*\]/, '')) ? '' : ':11434'}`;
}

function urlOf(api: Provider['api'], given: string | undefined, env: NodeJS.ProcessEnv): string {
  if (api === 'ollama') return (given ?? ollamaAddress(env.OLLAMA_HOST)).replace(/(?:\/v1)?\/*$/, '');
  const url = (given ?? (env[HOSTED[api].variable] || HOSTED[api].url)).replace(/\/+$/, '');
  // Anthropic's own clients take an address without the version.
  return api === 'anthropic' && !url.endsWith('/v1') ? `${url}/v1` : url;
}

export function providerNamed(name: string, { config, env, secrets }: Services): Provider | undefined {
  const { providers } = config.current;
  const settings = Object.hasOwn(providers, name) ? providers[name] : undefined;
  const api = BUILT_IN.find((builtIn) => builtIn === name) ?? settings?.api;
  const url = api && urlOf(api, settings?.url, env);
  if (!api || !url) return undefined;
  // The usual key goes only to the provider of that name, or to its maker's own address.
  const hosted = api === 'ollama' ? undefined : HOSTED[api];
  const usesUsualKey = hosted && (url === hosted.url || (name === api && secrets.sourceOf(hosted.key)));
  const key = settings?.key ?? (usesUsualKey ? hosted.key : undefined);
  return { name, api, url, key, local: THIS_COMPUTER.test(url) && (api === 'ollama' || name !== api) };
}
