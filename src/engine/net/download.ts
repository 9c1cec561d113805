import { formatDuration, formatSize } from '../../schema/units.ts';
import type { Services } from '../services.ts';
import { HttpClient, type RequestOptions } from './client.ts';
import { explainFault, hostOf, NetError } from './errors.ts';

export interface DownloadOptions extends RequestOptions {
  /** Counted after decompression. */
  maxBytes: number;
  /** Past `maxBytes`, give the start of the body rather than fail. */
  cut?: boolean;
  /** Milliseconds for all of it: connecting, redirects and the body. Left out, only `signal` ends it. */
  deadline?: number;
}

export interface Download {
  /** Of any status. Its `url` is where the redirects ended. */
  response: Response;
  bytes: Buffer;
  /** The body went on past `maxBytes`. */
  wasCut: boolean;
}

/** A whole answer, within a size limit and a deadline. Rejects with a `NetError`, or the signal's reason. */
export async function download(
  services: Services,
  url: string | URL,
  { maxBytes, cut, deadline, signal, ...request }: DownloadOptions,
): Promise<Download> {
  signal?.throwIfAborted();
  const controller = new AbortController();
  // Not AbortSignal.any, which on Node 20 leaks into a signal that lives long.
  const abort = (): void => controller.abort(signal!.reason);
  signal?.addEventListener('abort', abort);
  const giveUp = (): void =>
    controller.abort(
      new NetError(`${hostOf(url)} did not answer within ${formatDuration(deadline!)}`, { passing: true }),
    );
  const cancel = deadline === undefined ? undefined : services.clock.after(deadline, giveUp);
  try {
    const response = await services.shared(HttpClient).fetch(url, { ...request, signal: controller.signal });
    const body = await readUpTo(response, maxBytes).catch((error: unknown) => {
      controller.signal.throwIfAborted();
      throw explainFault(error, response.url);
    });
    if (body.wasCut && !cut)
      throw new NetError(`The answer of ${hostOf(response.url)} is over ${formatSize(maxBytes)}`);
    return { response, ...body };
  } finally {
    cancel?.();
    signal?.removeEventListener('abort', abort);
  }
}

async function readUpTo(response: Response, maxBytes: number): Promise<Omit<Download, 'response'>> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > maxBytes) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(length, maxBytes)), wasCut: length > maxBytes };
}
