/** What the feed, page and stream triggers share: a URL and headers that may name secrets. */
import { secretsIn } from '../../schema/template.ts';
import { missingSecret } from '../secrets/secrets.ts';
import type { Services } from '../services.ts';
import { fillHeaders, fillUrl } from './fill.ts';

export interface Source {
  url: string;
  headers?: Record<string, string>;
}

export interface OpenSource {
  url: string;
  headers: Headers;
}

/** Nothing was sent, so trying again soon troubles no server. */
export class SecretOutOfReach extends Error {}

/** Reads the secrets anew each time, so one that is mended or rotated takes effect. */
export async function withSecrets({ url, headers }: Source, { secrets }: Services): Promise<OpenSource> {
  const found: Record<string, string> = {};
  for (const name of secretsIn([url, headers])) {
    const value = await secrets.read(name);
    if (value === undefined) {
      const inEditor = `Needs an editor window for the secret ${name}`;
      throw new SecretOutOfReach(secrets.needsWindow(name) ? inEditor : missingSecret(name));
    }
    found[name] = value;
  }
  const values = { secrets: found };
  return { url: fillUrl(url, values).url, headers: fillHeaders(headers, values) };
}
