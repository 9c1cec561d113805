import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { BY_HAND } from '../support/engine.ts';
import { tempFolder } from '../support/folders.ts';
import { runCli, startCli } from '../support/processes.ts';
import { until } from '../support/until.ts';

const UNPROMPTED_API_KEY = 'a long and random key';

async function listening(...args) {
  const home = tempFolder({ 'automations/job.yaml': { when: BY_HAND } });
  const { printed } = startCli(home, ['serve', '--listen', '127.0.0.1:0', ...args], {
    env: { UNPROMPTED_API_KEY },
  });
  const UNPROMPTED_URL = await until(() => /listening on (\S+)/.exec(printed.stderr)?.[1]);
  return (env = {}) =>
    runCli(tempFolder(), ['run', 'job', '--wait'], { env: { UNPROMPTED_URL, UNPROMPTED_API_KEY, ...env } });
}

describe('An engine that listens', () => {
  it('serves a command line with the key, and no other', async () => {
    const run = await listening();
    const [right, wrong] = await Promise.all([run(), run({ UNPROMPTED_API_KEY: 'another' })]);
    assert.deepEqual([right.status, right.stdout.trim(), wrong.status], [0, 'Run by hand', 1]);
    assert.match(wrong.stderr, /Check UNPROMPTED_API_KEY/);
  });

  it('refuses to start without a key, or off loopback without TLS', async () => {
    const [noKey, noTls] = await Promise.all([
      runCli(tempFolder(), ['serve', '--listen']),
      runCli(tempFolder(), ['serve', '--listen', '0.0.0.0:0'], { env: { UNPROMPTED_API_KEY } }),
    ]);
    assert.deepEqual([noKey.status, noTls.status], [2, 2]);
    assert.match(noKey.stderr, /needs a key/);
    assert.match(noTls.stderr, /needs TLS/);
  });

  it('names the files of a certificate that it cannot use', async () => {
    const home = tempFolder({ 'cert.pem': 'no certificate' });
    const args = ['serve', '--listen', '127.0.0.1:0', '--tls-cert', 'cert.pem', '--tls-key', 'cert.pem'];
    const { status, stderr } = await runCli(home, args, { env: { UNPROMPTED_API_KEY } });
    assert.equal(status, 2);
    assert.match(stderr, /cert\.pem must be a certificate and its unencrypted key/);
  });

  it('speaks TLS to a command line that trusts its certificate', async function () {
    const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(tempFolder(), name));
    const request =
      'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    if (spawnSync('openssl', [...request.split(' '), '-out', cert, '-keyout', key]).status !== 0)
      return this.skip();
    const run = await listening('--tls-cert', cert, '--tls-key', key);
    const [trusting, doubting] = await Promise.all([run({ NODE_EXTRA_CA_CERTS: cert }), run()]);
    assert.deepEqual([trusting.status, doubting.status], [0, 1]);
    assert.match(doubting.stderr, /certificate/);
  });
});
