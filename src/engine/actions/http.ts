import type { Json } from '../../schema/json.ts';
import type { ActionSettings } from '../../schema/kinds.ts';
import { renderJson } from '../../schema/template.ts';
import { KB, MB } from '../../schema/units.ts';
import { shorten } from '../../schema/words.ts';
import { webAddress, type Guard } from '../net/client.ts';
import { download } from '../net/download.ts';
import { NetError, statusFault } from '../net/errors.ts';
import { contentTypeOf, fillBody, fillHeaders, fillUrl } from '../net/fill.ts';
import { guardFor, hostIsListed } from '../net/hosts.ts';
import { structureIn } from '../net/json.ts';
import { decodeText, isBinaryData, isJsonType, mediaTypeOf } from '../net/text.ts';
import { RunError } from '../run-error.ts';
import type { ActionContext, ActionModule, Outcome, PreviewContext } from './action.ts';

type Settings = ActionSettings<'http'>;

const LARGEST_ANSWER = 10 * MB;
const OUTPUT_KEPT = 8 * KB;
const WITHOUT_EFFECT = ['GET', 'HEAD'];

interface FilledRequest {
  method: string;
  url: string;
  headers: Headers;
  body?: string;
  guard?: Guard;
}

function requestOf(settings: Settings, { values, surroundings }: PreviewContext): FilledRequest {
  const { url, hostFrom } = fillUrl(settings.url, values);
  const hosts = surroundings.hosts ?? [];
  if (hostFrom && !hostIsListed(webAddress(url), hosts)) {
    const message = `{{${hostFrom}}} leads to ${webAddress(url).host}. A value may supply the host only if hosts lists it`;
    throw new RunError('host_not_allowed', message);
  }
  const headers = fillHeaders(settings.headers, values);
  let body: string | undefined;
  if (settings.json !== undefined || settings.body !== undefined) {
    const type =
      headers.get('content-type') ??
      (settings.body === undefined ? 'application/json' : contentTypeOf(settings.body));
    headers.set('content-type', type);
    body =
      settings.body === undefined
        ? JSON.stringify(renderJson(settings.json!, values))
        : fillBody(settings.body, type, values);
  }
  const method = settings.method?.toUpperCase() ?? (body === undefined ? 'GET' : 'POST');
  if (body !== undefined && WITHOUT_EFFECT.includes(method))
    throw new RunError('invalid_input', `A ${method} request can't have a body`);
  return { method, url, headers, body, guard: hostFrom ? guardFor(hosts) : undefined };
}

async function send(settings: Settings, context: ActionContext): Promise<Outcome> {
  const { services, run, signal, log } = context;
  const { url, ...request } = requestOf(settings, context);
  const address = webAddress(url);
  log({ type: 'action', text: `${request.method} ${url}` });
  if (!WITHOUT_EFFECT.includes(request.method)) await run.beginEffect();
  const { response, bytes } = await download(services, address, {
    ...request,
    signal,
    maxBytes: LARGEST_ANSWER,
  });
  const type = response.headers.get('content-type');
  const decoded = await decodeText(bytes, type);
  const isBinary = isBinaryData(decoded, type);
  const text = isBinary ? '' : decoded;
  // Masked before it is cut, as half a secret would not be recognised.
  const masked = services.secrets.mask.text(text);
  const output = masked.slice(0, OUTPUT_KEPT);
  log({ type: 'note', text: `Answered ${response.status} ${response.statusText}`.trim() });
  if (response.status >= 400) {
    const { message, passing, retryAfter } = statusFault(response, services.clock.now());
    if (output) log({ type: 'output', stream: 'stdout', text: output });
    const said = /^\s*(<|$)/.test(output) ? '' : `: ${shorten(output, 200)}`;
    throw new RunError('http_error', message + said, { passing, retryAfter, output });
  }
  // Other requests are sent for their effect, which has happened.
  if (isBinary && request.method === 'GET')
    throw new NetError(
      `The answer is ${mediaTypeOf(type) || 'binary data'}, and a result is text. To fetch a file, use a command such as curl -o`,
    );
  const result: Json = (isJsonType(type) ? structureIn(text) : undefined) ?? text.trim();
  return { result, output };
}

export const action: ActionModule<Settings> = {
  run: (settings, context) =>
    send(settings, context).catch((error: unknown) => {
      if (!(error instanceof NetError)) throw error;
      throw new RunError('http_error', error.message, { passing: error.passing });
    }),

  preview(settings, context) {
    const { method, url, headers, body } = requestOf(settings, context);
    const lines = [...headers].map(([name, value]) => `${name}: ${Buffer.from(value, 'latin1')}`);
    return [
      { label: 'Request', content: `${method} ${url}` },
      ...(lines.length > 0 ? [{ label: 'Headers', content: lines.join('\n') }] : []),
      ...(body === undefined ? [] : [{ label: 'Body', content: body }]),
    ];
  },
};
