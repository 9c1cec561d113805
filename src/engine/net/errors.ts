import { codeOf, messageOf } from '../../schema/errors.ts';
import { SECOND } from '../../schema/units.ts';

interface NetErrorDetails {
  /** It may pass by itself, so asking again later makes sense. */
  passing?: boolean;
  status?: number;
  /** Milliseconds that the server asked us to wait. */
  retryAfter?: number;
  cause?: unknown;
}

/** A request that failed, in words for the user. It names the host alone, as a path may hold a secret. */
export class NetError extends Error {
  readonly passing: boolean;
  readonly status: number | undefined;
  readonly retryAfter: number | undefined;

  constructor(message: string, { passing = false, status, retryAfter, cause }: NetErrorDetails = {}) {
    super(message, { cause });
    this.passing = passing;
    this.status = status;
    this.retryAfter = retryAfter;
  }
}

const PASSING_FAULTS: [codes: RegExp, describe: (host: string) => string][] = [
  [/^ECONNREFUSED$/, (host) => `${host} refused the connection`],
  [
    /^(ENOTFOUND|EAI_AGAIN|EAI_FAIL)$/,
    (host) => `${host} can't be found: the name is wrong, or this computer is offline`,
  ],
  [/^E(NET|HOST)(UNREACH|DOWN)$|^EADDRNOTAVAIL$/, (host) => `${host} can't be reached from this network`],
  [/^ETIMEDOUT$|^UND_ERR_\w+_TIMEOUT$/, (host) => `${host} did not answer in time`],
  [
    /^(ECONNRESET|ECONNABORTED|EPIPE|UND_ERR_SOCKET|UND_ERR_RES_CONTENT_LENGTH_MISMATCH)$/,
    (host) => `${host} dropped the connection`,
  ],
];

/** fetch wraps what went wrong in a "fetch failed". */
function rootOf(error: unknown): unknown {
  const inner = error instanceof AggregateError ? error.errors[0] : (error as Error | null)?.cause;
  return inner instanceof Error ? rootOf(inner) : error;
}

/** Explains what a request, or the reading of its body, threw. */
export function explainFault(error: unknown, url: string | URL): NetError {
  if (error instanceof NetError) return error;
  const host = hostOf(url);
  const cause = rootOf(error);
  const code = codeOf(cause) ?? '';
  const describe = PASSING_FAULTS.find(([codes]) => codes.test(code))?.[1];
  if (describe) return new NetError(describe(host), { passing: true, cause });
  const what = /CERT|SIGNATURE/.test(code)
    ? `The certificate of ${host} is not trusted`
    : `The request to ${host} failed`;
  return new NetError(`${what}: ${messageOf(cause).trim()}`, { cause });
}

/** For an answer that is not the one hoped for. */
export function statusFault(response: Response, now: number): NetError {
  const { status, statusText, headers, url } = response;
  return new NetError(`${hostOf(url)} answered ${status} ${statusText}`.trim(), {
    passing: [408, 425, 429].includes(status) || (status >= 500 && status !== 501 && status !== 505),
    status,
    retryAfter: retryAfterOf(headers.get('retry-after') ?? '', now),
  });
}

function retryAfterOf(header: string, now: number): number | undefined {
  const wait = /^\d+$/.test(header) ? Number(header) * SECOND : Date.parse(header) - now;
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

export function hostOf(url: string | URL): string {
  return URL.canParse(String(url)) ? new URL(url).host : 'The server';
}
