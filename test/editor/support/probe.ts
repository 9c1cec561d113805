import { once } from 'node:events';
import { createServer } from 'node:net';
import { linkTo } from './probe/link.cjs';

const MODEL = {
  id: 'scripted',
  name: 'Scripted',
  family: 'scripted-family',
  version: '1',
  maxInputTokens: 100_000,
  maxOutputTokens: 4000,
  isUserSelectable: true,
  capabilities: { toolCalling: true, imageInput: true },
};

const DEFAULT_ANSWER = () => 'Hello from the test model.';

/**
 * The test's end of the probe extension, which every window runs.
 *
 * `model.answer(request, { say })` scripts the editor's models. It gives text, a tool call
 * `{ call, input }` or a list of both; `say` streams one at once. It may throw, with a `code` such as
 * `NoPermissions`.
 */
export async function startProbe(models = [{}]) {
  const model = {
    requests: [],
    answer: DEFAULT_ANSWER,
    reset: () => void Object.assign(model, { requests: [], answer: DEFAULT_ANSWER }),
  };
  const sockets = [];
  const hosts = [];

  async function answer(host, id, request) {
    const say = (part) => host.report(id, part);
    const text = request.messages.flatMap(({ parts }) => parts.flatMap((part) => part.text ?? [])).join('\n');
    const asked = { ...request, text };
    model.requests.push(asked);
    try {
      for (const part of [(await model.answer(asked, { say })) ?? []].flat()) {
        await say(part);
      }
      return undefined;
    } catch (error) {
      return { code: error.code, message: error.message };
    }
  }

  const server = createServer((socket) => {
    const host = linkTo(socket, {
      models: () => models.map((changes) => ({ ...MODEL, ...changes })),
      answer: (id, request) => answer(host, id, request),
    });
    sockets.push(socket);
    hosts.push({ evaluate: host.evaluate, isGone: () => socket.destroyed });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  return {
    model,
    /** Every extension host that has started, oldest first. */
    hosts,
    port: server.address().port,
    stop() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
