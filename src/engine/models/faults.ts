/** What a provider threw, as a reason to end the run. */
import { codeOf, messageOf } from '../../schema/errors.ts';
import { isObject } from '../../schema/json.ts';
import { shorten } from '../../schema/words.ts';
import { explainFault, NetError } from '../net/errors.ts';
import { RunError } from '../run-error.ts';
import type { Provider } from './providers.ts';

export const OUT_OF_MEMORY = 'out_of_memory';
const MEMORY_WORDS =
  /out of (?:\w+ )?memory|\boom\b|more (?:system|gpu) memory|(?:insufficient|not enough) (?:\w+ )?memory|(?:failed|unable) to allocate|cudaMalloc failed/i;
const DROP_WORDS =
  /timed? ?out|ETIMEDOUT|ECONNRESET|socket hang up|network error|fetch failed|net::ERR_|connection (?:was )?(?:reset|closed|lost|dropped)/i;
/** A timeout or a dropped connection, as a gateway in front of the model reports it. */
const PASSING_STATUSES = new Set([408, 502, 504]);
const LONGEST_MESSAGE = 400;

export function cutOff(id: string): RunError {
  return new RunError('cut_off', `The answer of ${id} was cut off midway`, { passing: true });
}

export function cutAtLength(id: string): RunError {
  return new RunError('cut_off', `The answer of ${id} was cut off at the model's own length limit`);
}

function failure(id: string, message: string, passing: boolean): RunError {
  if (MEMORY_WORDS.test(message)) return new RunError(OUT_OF_MEMORY, `${id} ran out of memory: ${message}`);
  return new RunError('model_error', `${id} failed: ${message}`, { passing });
}

export function serverFault(error: unknown, id: string, provider: Provider): RunError {
  if (error instanceof RunError) return error;
  const { statusCode: status = 0, responseBody } = error as { statusCode?: number; responseBody?: string };
  // An error inside a stream arrives as the server's own JSON.
  const said = isObject(error) && typeof error.message === 'string' ? error.message : messageOf(error);
  if (status < 400) {
    const fault = explainFault(error, provider.url);
    if (fault.passing || error instanceof NetError) return failure(id, fault.message, fault.passing);
    return /without a finish reason/.test(said)
      ? cutOff(id)
      : failure(id, shorten(said, LONGEST_MESSAGE), false);
  }
  const words = shorten(responseBody && !responseBody.includes(said) ? responseBody : said, LONGEST_MESSAGE);
  if (status === 404)
    return new RunError('no_model', `The model ${id} is not available at ${provider.url}: ${words}`);
  if (status === 401) {
    const advice = provider.key ? `Check the secret ${provider.key}` : 'Give it a key in config.yaml';
    return new RunError('model_error', `${provider.name} refused the key. ${advice}: ${words}`);
  }
  return failure(id, `${words} (${status})`, PASSING_STATUSES.has(status));
}

export function editorFault(error: unknown, id: string): RunError {
  if (error instanceof RunError) return error;
  const message = shorten(messageOf(error), LONGEST_MESSAGE);
  switch (codeOf(error)) {
    case 'NoPermissions':
      return new RunError(
        'no_consent',
        `The editor has not allowed Unprompted to use ${id}. Open the automation and save it to be asked`,
      );
    case 'Blocked':
      return new RunError(
        'model_blocked',
        `The editor blocked the request to ${id}, usually for its quota: ${message}`,
      );
    case 'NotFound':
      return new RunError('no_model', `The model ${id} is not available in the editor`);
    case 'offline':
      return failure(id, 'the editor window closed before it answered', true);
    default:
      return failure(id, message, DROP_WORDS.test(message));
  }
}
