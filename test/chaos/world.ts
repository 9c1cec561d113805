/** The world outside the product: what is sent to it, and a ledger of what its actions really did. */
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tempFolder } from '../support/folders.ts';
import { freePort, startServer } from '../support/http.ts';
import { runCli } from '../support/processes.ts';

/** A stream that resumes from `Last-Event-ID`, as a real one does. */
async function startStream() {
  const readers = new Set();
  let sent = 0;
  const message = (id) => `id: ${id}\ndata: message-${id}\n\n`;
  const { url } = await startServer(({ headers }, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write('retry: 50\n\n');
    for (let id = Number(headers['last-event-id'] ?? 0) + 1; id <= sent; id++) response.write(message(id));
    readers.add(response.on('close', () => readers.delete(response)));
  });
  function send() {
    sent++;
    for (const reader of readers) reader.write(message(sent));
    return `message-${sent}`;
  }
  return { url, send };
}

export async function createWorld(retention = { runs: 1_000_000 }) {
  const [outside, inbox] = [tempFolder({ starts: '', processes: '' }), tempFolder()];
  const stream = await startStream();
  const automation = (when, name, more = {}) => ({
    when,
    do: { shell: 'echo "$NAME" >> starts; sleep 0.02', cwd: outside, env: { NAME: name } },
    notify: 'never',
    queue: { max_waiting: 100_000 },
    ...more,
  });
  const webhook = { verification: 'none', rate_limit: 1_000_000 };
  const automations = {
    schedule: automation({ schedule: { every: '1s' } }, '{{schedule.scheduled_for}}', {
      queue: { missed: 'all' },
    }),
    folder: automation(
      { folder: { path: inbox, per_file: true, events: 'added', settle: '30ms' } },
      '{{file.name}}',
    ),
    webhook: automation({ webhook }, '{{webhook.body.name}}', {
      queue: { overlap: true, max_waiting: 100_000 },
    }),
    stream: automation({ stream: { url: stream.url } }, '{{sse.data}}'),
    // It never ends by itself, and neither does the child that it leaves in the background.
    stubborn: {
      when: { schedule: { every: '1s' } },
      do: { shell: 'trap "" TERM; sleep 1000 & echo $$ $! >> processes; wait', cwd: outside },
      limits: { timeout: '3s' },
      notify: 'never',
    },
  };
  const home = tempFolder({
    ...Object.fromEntries(Object.entries(automations).map(([id, text]) => [`automations/${id}.yaml`, text])),
    'config.yaml': { webhooks: { port: await freePort() }, retention },
  });
  const { url } = JSON.parse((await runCli(home, ['show', 'webhook', '--json'])).stdout);
  /** What the product has been given, and must now account for. */
  const given = { webhook: [], folder: [], stream: [] };
  let count = 0;

  /** Sends again until it is accepted, as a provider does. Now and then the body is large enough to be a file. */
  async function deliver(signal) {
    const name = `delivery-${++count}`;
    const body = JSON.stringify({ name, padding: 'x'.repeat(count % 10 === 0 ? 20_000 : 1000) });
    const request = {
      method: 'POST',
      body,
      headers: { 'content-type': 'application/json', 'idempotency-key': name },
    };
    while (
      !(await fetch(url, { ...request, signal }).then(
        (reply) => reply.text().then(() => reply.ok),
        () => false,
      ))
    )
      await sleep(20, undefined, { signal });
    given.webhook.push(name);
  }

  function dropFile() {
    const name = `file-${++count}`;
    writeFileSync(join(outside, name), name);
    renameSync(join(outside, name), join(inbox, name));
    given.folder.push(name);
  }

  const lines = (file) => readFileSync(join(outside, file), 'utf8').split(/\s+/).filter(Boolean);
  return {
    home,
    inbox,
    given,
    deliver,
    dropFile,
    sendMessage: () => void given.stream.push(stream.send()),
    starts: () => lines('starts'),
    processes: () => lines('processes').map(Number),
  };
}

/** Keeps each source sending, with these pauses in milliseconds, until the returned function is called. */
export function keepSending(world, pauses) {
  let sending = true;
  const repeat = async (send, pause) => {
    for (; ; await sleep(pause())) {
      if (!sending) return;
      await send();
    }
  };
  const loops = Object.entries(pauses).map(([source, pause]) => repeat(world[source], pause));
  return () => {
    sending = false;
    return Promise.all(loops);
  };
}
