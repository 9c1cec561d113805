import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterTest } from './cleanup.ts';
import { anthropic, ollama, openai } from './model-protocols.ts';

/**
 * A scripted model on loopback. It speaks OpenAI Chat Completions and Anthropic Messages, streamed or not,
 * streams Ollama's own chat, and lists its models as OpenAI and Ollama do.
 *
 * `script` is a reply, a list of replies of which the last repeats, or `(request, index) => reply`, which may
 * be async. A reply is text, or an object with any of:
 * - `text`, or `json` to send an object as text
 * - `calls`: `[{ name, input }]`
 * - `tokens`: the usage to report (20)
 * - `hold`: a promise; half of the text is sent, and the rest once it resolves
 * - `cut`: `'drop'` resets the connection midway, `'end'` closes it cleanly, `'length'` reports the output limit
 * - `status`, `error`: an HTTP error and its message
 *
 * Each of `requests` has `model`, `system`, `prompt` (the user's last words), `text` (all that was sent), `tools`
 * (names), `results` (of tool calls), `images`, `headers`, `body`, and `closed` once its connection is.
 *
 * `models` maps each name to the capabilities that Ollama's listing gives it.
 */
export async function startModelServer(script = 'OK', { models = { test: ['tools', 'vision'] } } = {}) {
  const requests = [];
  const model = { script, models, requests };
  const server = createServer((incoming, response) =>
    answer(model, incoming, response).catch((error) => send(response, 400, errorBody(String(error)))),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.closeAllConnections();
    return new Promise((resolve) => server.close(resolve));
  };
  afterTest(close);
  const origin = `http://127.0.0.1:${server.address().port}`;
  const url = `${origin}/v1`;
  const id = `local/${Object.keys(models)[0]}`;
  const config = { default_model: id, providers: { local: { api: 'openai', url } } };
  /** Pass `files` to `startEngine` to make this the default model. */
  return Object.assign(model, { origin, url, id, config, files: { 'config.yaml': config }, close });
}

const errorBody = (message) => ({ type: 'error', error: { type: 'api_error', message } });

function send(response, status, body) {
  if (!response.headersSent) response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify(body));
}

async function answer({ script, models, requests }, incoming, response) {
  const path = new URL(incoming.url, 'http://host').pathname;
  const names = Object.keys(models);
  if (path === '/api/tags') return send(response, 200, { models: names.map((name) => ({ name })) });
  if (path === '/v1/models') return send(response, 200, { data: names.map((id) => ({ id })) });
  const protocol = { '/v1/chat/completions': openai, '/v1/messages': anthropic, '/api/chat': ollama }[path];
  if (!protocol && path !== '/api/show') return send(response, 404, errorBody(`No route ${path}`));
  const body = await json(incoming);
  const capabilities = models[body.model] ?? models[`${body.model}:latest`];
  if (!protocol) return send(response, 200, { capabilities: ['completion', ...capabilities] });

  const request = { ...protocol.read(body), model: body.model, headers: incoming.headers, body };
  const index = requests.push(request) - 1;
  response.on('close', () => (request.closed = true));
  if (!capabilities) return send(response, 404, errorBody(`model '${body.model}' not found`));
  const scripted =
    typeof script === 'function'
      ? await script(request, index)
      : ([script].flat().at(index) ?? [script].flat().at(-1));
  const given = typeof scripted === 'string' ? { text: scripted } : scripted;
  const { status, error = 'Scripted failure' } = given;
  if (status) return send(response, status, protocol === ollama ? { error } : errorBody(error));
  const reply = {
    tokens: 20,
    text: given.json === undefined ? '' : JSON.stringify(given.json),
    ...given,
    calls: (given.calls ?? []).map((call, place) => ({ id: `call_${index}_${place}`, input: {}, ...call })),
  };
  if (body.stream) return stream(protocol, reply, response);
  await reply.hold;
  return reply.cut === 'drop' ? response.destroy() : send(response, 200, protocol.whole(reply));
}

async function stream(protocol, reply, response) {
  const half = Math.ceil(reply.text.length / 2);
  const write = (events) => new Promise((resolve) => response.write(events.join(''), resolve));
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  await write([...protocol.start(reply), protocol.text(reply.text.slice(0, half))]);
  await reply.hold;
  if (reply.cut === 'drop') return response.destroy();
  if (reply.cut !== 'end') await write([protocol.text(reply.text.slice(half)), ...protocol.end(reply)]);
  return response.end();
}
