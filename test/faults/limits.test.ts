import assert from 'node:assert/strict';
import { truncateSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { BY_HAND, node } from '../support/engine.ts';
import { tempFolder } from '../support/folders.ts';
import { freePort, startServer } from '../support/http.ts';
import { serve } from '../support/processes.ts';
import { until } from '../support/until.ts';

function* endlessly(start) {
  yield start;
  for (;;) yield 'x'.repeat(65_536);
}

const aliasBomb = Array.from(
  { length: 30 },
  (_, n) => `      a${n}: &a${n} [${Array(9).fill(n === 0 ? 'x' : `*a${n - 1}`)}]`,
).join('\n');

describe('Input past a limit', () => {
  it('is refused with its cause by an engine with a 128 MB heap, which carries on', async () => {
    const endless = await startServer(({ url }, response) => {
      const stream = url === '/stream';
      response.writeHead(200, { 'content-type': stream ? 'text/event-stream' : 'text/xml' });
      Readable.from(endlessly(stream ? 'data: ' : '<rss>')).pipe(response);
    });
    const automations = {
      huge: '',
      bomb: `when: { app: {} }\ndo:\n  http:\n    url: ${endless.url}\n    json:\n${aliasBomb}`,
      deep: `when: ${'['.repeat(100_000)}`,
      feed: { when: { feed: { url: `${endless.url}/feed` } } },
      page: { when: { page: { url: `${endless.url}/page` } } },
      stream: { when: { stream: { url: `${endless.url}/stream` } } },
      hook: { when: { webhook: { verification: 'none' } } },
      http: { when: BY_HAND, do: { http: { url: `${endless.url}/reply` } } },
      chatty: {
        when: BY_HAND,
        do: { command: node('for (let n = 0; n < 300; n++) fs.writeFileSync(1, Buffer.alloc(1e6, "x"))') },
      },
      plain: { when: BY_HAND },
    };
    const home = tempFolder({
      ...Object.fromEntries(
        Object.entries(automations).map(([id, text]) => [`automations/${id}.yaml`, text]),
      ),
      'config.yaml': { webhooks: { port: await freePort() } },
    });
    truncateSync(join(home, 'automations/huge.yaml'), 1e9);
    const { api } = await serve(home, [], { env: { NODE_OPTIONS: '--max-old-space-size=128' } });
    const run = async (id) => api.waitFor((await api.runNow(id)).id);

    for (const [id, cause] of Object.entries({
      huge: /1 MB/,
      bomb: /alias/i,
      deep: /deep|nest/i,
      feed: /\d MB/,
      page: /\d MB/,
      stream: /\d [KM]B/,
    })) {
      await until(async () => {
        const { problem, status, last_run: last } = await api.show(id);
        return assert.match(`${problem} ${status} ${last?.detail}`, cause) ?? true;
      });
    }
    assert.match((await run('http')).error, /\d MB/);
    assert.match(JSON.stringify(await run('chatty')).slice(-2000), /\d MB/);

    const { url } = await api.show('hook');
    const post = (body) =>
      new Promise((resolve, reject) => {
        const sending = request(
          url,
          { method: 'POST', headers: { 'content-type': 'application/json' } },
          ({ statusCode }) => {
            resolve(statusCode);
            sending.destroy();
          },
        );
        Readable.from(body).pipe(sending.on('error', reject));
      });
    assert.deepEqual(
      [await post(endlessly('"')), await post(['['.repeat(100_000), ']'.repeat(100_000)])],
      [413, 400],
    );
    assert.equal((await run('plain')).status, 'ran');
  });
});
