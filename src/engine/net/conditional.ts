import { MB, SECOND } from '../../schema/units.ts';
import { hashOf } from '../disk.ts';
import type { Services } from '../services.ts';
import { download } from './download.ts';
import { statusFault } from './errors.ts';
import type { OpenSource } from './source.ts';
import { decodeText } from './text.ts';

const LARGEST_DOCUMENT = 20 * MB;
const DEADLINE = 60 * SECOND;

/** What lets a server answer that nothing has changed. */
export interface Version {
  /** A hash of the URL that it is of. */
  of: string;
  etag: string | null;
  modified: string | null;
  /** For servers that send everything each time. */
  hash: string;
}

export interface Fetched {
  /** Where the redirects ended. */
  url: string;
  type: string | null;
  bytes: Buffer;
  text: string;
  version: Version;
}

/** Undefined if the document is still as `known`. */
export async function fetchIfChanged(
  { services, signal }: { services: Services; signal: AbortSignal },
  source: OpenSource,
  accept: string,
  known: Version | undefined,
): Promise<Fetched | undefined> {
  const of = hashOf(source.url);
  const last = known?.of === of ? known : undefined;
  const headers = new Headers(source.headers);
  if (!headers.has('accept')) headers.set('accept', accept);
  if (last?.etag) headers.set('if-none-match', last.etag);
  if (last?.modified) headers.set('if-modified-since', last.modified);
  const options = { headers, signal, maxBytes: LARGEST_DOCUMENT, deadline: DEADLINE };
  const { response, bytes } = await download(services, source.url, options);
  if (response.status === 304 && last) return undefined;
  if (response.status !== 200 && response.status !== 203) throw statusFault(response, services.clock.now());
  const header = (name: string): string | null => response.headers.get(name);
  const version = { of, etag: header('etag'), modified: header('last-modified'), hash: hashOf(bytes) };
  if (JSON.stringify(version) === JSON.stringify(last)) return undefined;
  const type = header('content-type');
  return { url: response.url, type, bytes, text: await decodeText(bytes, type), version };
}
