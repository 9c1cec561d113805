import assert from 'node:assert/strict';
import fc from 'fast-check';
import { MessageReader } from '../../../src/engine/triggers/stream/messages.ts';
import { startEngine } from '../../support/engine.ts';
import { eventsOf } from '../../support/events.ts';
import { fakeTime } from '../../support/fake-clock.ts';
import { startServer } from '../../support/http.ts';
import { until } from '../../support/until.ts';

/** Each connection gets the next of `answers`: text, after which it stays open, or a whole reply. */
async function startStream(answers, settings = {}, { rest = {}, ...options } = {}) {
  const server = await startServer((_, response) => {
    const answer = answers.shift() ?? ':\n';
    if (typeof answer !== 'string') return answer;
    response.writeHead(200, { 'content-type': 'text/event-stream; charset=utf-8' }).write(answer);
  });
  const time = fakeTime();
  const live = { when: { stream: { url: server.url, ...settings } }, ...rest };
  const engine = await startEngine({ automations: { live }, time, ...options });
  const shows = (pattern) => until(async () => pattern.test((await engine.row('live')).status));
  return { server, time, engine, shows };
}
const results = async (engine, count) => (await engine.finished('live', count)).map(({ result }) => result);

describe('An event stream', () => {
  it('starts a run for each wanted event, with headers from secrets', async () => {
    const { server, engine } = await startStream(
      [
        'event: ping\ndata: no\n\nid: 7\nevent: deploy\ndata: {"app":"web"}\n\nevent: error\ndata: a\ndata: b\n\n',
      ],
      { events: ['deploy', 'error'], headers: { Authorization: 'Bearer {{secrets.KEY}}' } },
      { env: { UNPROMPTED_SECRET_KEY: 'k3y-value' } },
    );
    await engine.finished('live', 2);
    assert.deepEqual(
      (await eventsOf(engine, 'live')).map(({ sse }) => sse),
      [
        { data: { app: 'web' }, event: 'deploy', id: '7' },
        { data: 'a\nb', event: 'error', id: '7' },
      ],
    );
    assert.equal(server.requests[0].headers.authorization, 'Bearer k3y-value');
  });

  it('shows that the server went silent, and reconnects with Last-Event-ID', async () => {
    const answers = ['id: 1\ndata: a\n\nid: 2\n\nid: 3\ndata: unfinished', 'data: b\n\n'];
    const { server, time, engine, shows } = await startStream(answers, { silence: '30s' });
    await engine.finished('live');
    await time.pass(30_000);
    await shows(/^Reconnecting: .* was silent for 30s$/);
    await time.pass(2000);
    assert.deepEqual(await results(engine, 2), ['a', 'b']);
    assert.equal(server.requests[1].headers['last-event-id'], '2');
    await shows(/^Connected$/);
  });

  it('keeps its place across a restart, and tells a replay from a new event with an old id', async () => {
    const { server, engine } = await startStream([
      'id: é1\ndata: a\n\n',
      'id: é1\ndata: a\n\nid: é1\ndata: b\n\n',
    ]);
    await engine.finished('live');
    assert.deepEqual(await results(await engine.restart(), 2), ['a', 'b']);
    assert.equal(Buffer.from(server.requests[1].headers['last-event-id'], 'latin1').toString(), 'é1');
  });

  it('backs off through 5xx and 429, reports a 401, and stops on a 204', async () => {
    const answers = [
      { status: 502 },
      { status: 429, headers: { 'retry-after': '50' } },
      { status: 401 },
      { status: 204 },
    ];
    const { server, time, engine, shows } = await startStream(answers);
    await shows(/answered 502/);
    assert.equal((await engine.row('live')).problem, null);
    await time.pass(1200);
    await shows(/answered 429/);
    await time.pass(49_000);
    assert.equal(server.requests.length, 2);
    await time.pass(1000);
    await shows(/answered 401/);
    assert.equal((await engine.row('live')).state, 'needs_attention');
    await time.pass(48_000);
    await shows(/ended the stream/);
  });

  it('records a message that is too large, and goes on', async () => {
    const { engine } = await startStream([`data: ${'x'.repeat(2e6)}\ndata: more\n\ndata: next\n\n`]);
    const runs = await engine.finished('live', 2);
    assert.deepEqual(
      runs.map(({ reason, result }) => reason ?? result),
      ['too_large', 'next'],
    );
  });

  it('waits for room in the queue, and loses nothing', async () => {
    const numbers = Array.from({ length: 30 }, (_, index) => String(index));
    const flood = numbers.map((number) => `id: ${number}\ndata: ${number}\n\n`).join('');
    const { engine } = await startStream([flood], {}, { rest: { queue: { max_waiting: 2 } } });
    assert.deepEqual(await results(engine, 30), numbers);
  });

  it('counts a flood of filtered events in one record', async () => {
    const only_when = [{ value: 'sse.data', equals: 'wanted' }];
    const { engine } = await startStream(
      [`${'data: noise\n\n'.repeat(2000)}data: wanted\n\n`],
      {},
      { rest: { only_when } },
    );
    const runs = await engine.finished('live', 2);
    assert.deepEqual(
      runs.map(({ status, count }) => [status, count]),
      [
        ['skipped', 2000],
        ['ran', 1],
      ],
    );
  });

  it('reads the same however its lines end and its bytes are split', () => {
    const text =
      '\uFEFF: hi\nretry: 250\nid: 1\nevent: é\ndata:  a\ndata\n\n\ndata:\n\nevent: none\n\nid\n\n';
    const check = (ending, size) => {
      const [bytes, reader, messages] = [Buffer.from(text.replaceAll('\n', ending)), new MessageReader(), []];
      for (let at = 0; at < bytes.length; at += size)
        messages.push(...reader.read(bytes.subarray(at, at + size)));
      assert.equal(reader.retry, 250);
      assert.deepEqual(messages, [
        { id: '1', event: 'é', data: ' a\n' },
        { id: undefined, event: 'message', data: '' },
        { id: '', event: 'message' },
      ]);
    };
    fc.assert(fc.property(fc.constantFrom('\n', '\r', '\r\n'), fc.integer({ min: 1, max: 30 }), check), {
      seed: 1,
    });
  });
});
