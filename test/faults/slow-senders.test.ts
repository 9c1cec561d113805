import assert from 'node:assert/strict';
import { connect } from 'node:net';
import { startWebhook } from '../support/webhooks.ts';

/** Sends `start`, then `drip` five times a second. Gives what was answered by the time it was cut off. */
function trickle(port, start, drip) {
  return new Promise((resolve) => {
    let answer = '';
    const socket = connect(port, '127.0.0.1');
    const timer = setInterval(() => socket.write(drip), 200);
    socket
      .on('error', () => {})
      .on('data', (bytes) => (answer += bytes))
      .on('close', () => (clearInterval(timer), resolve(answer)))
      .write(start);
  });
}

// Node's own request deadlines can't be given a fake clock, so this waits them out.
describe('Senders that never finish', () => {
  it('are cut off, start no run, and keep no delivery waiting', async () => {
    const hook = await startWebhook({ secret: 'HOOK' });
    const head = `POST ${new URL(hook.url).pathname} HTTP/1.1\r\nHost: localhost\r\n`;
    const slow = Array.from({ length: 20 }, () => [
      trickle(hook.port, '', ''),
      trickle(hook.port, `${head}X-Long: `, 'x'),
      trickle(hook.port, `${head}Content-Length: 100000\r\n\r\n`, 'x'),
    ]).flat();
    assert.equal((await hook.send('meanwhile')).status, 202);
    for (const answer of await Promise.all(slow)) assert.match(answer, /^(HTTP\/1.1 408|$)/);
    assert.equal((await hook.send('after')).status, 202);
    assert.deepEqual(
      (await hook.finished('hook', 2)).map(({ result }) => result),
      ['meanwhile', 'after'],
    );
  });
});
