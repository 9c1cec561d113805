import assert from 'node:assert/strict';
import { exec, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { Agent } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { BY_HAND } from '../../../support/engine.ts';
import { writeFiles } from '../../../support/folders.ts';
import { freePort, startServer } from '../../../support/http.ts';
import { until } from '../../../support/until.ts';
import { post, signed, startWebhook } from '../../../support/webhooks.ts';

const OPEN = { verification: 'none' };
const isClosed = (url) =>
  post(url).then(
    () => false,
    ({ code }) => code === 'ECONNREFUSED',
  );

describe("A webhook's address", () => {
  it('is the same from a brief engine, which does not listen, and from a later one', async () => {
    const brief = await startWebhook(OPEN, { owner: 'brief' });
    assert.ok(await isClosed(brief.url));
    await assert.rejects(brief.api.sendTestDelivery('hook'), /Nothing listens/);
    const lasting = await brief.restart({ owner: 'server' });
    assert.equal((await lasting.row('hook')).url, brief.url);
    assert.equal((await post(brief.url, 'x')).status, 202);
  });

  it('stays open across an edit, and closes with the last webhook', async () => {
    const hook = await startWebhook(OPEN);
    const agent = new Agent({ keepAlive: true });
    const sockets = () => Object.values(agent.freeSockets).flat();
    await post(hook.url, 'x', {}, { agent });
    const [socket] = await until(() => sockets().length > 0 && sockets());
    await hook.write({ hook: { when: { webhook: OPEN }, name: 'Edited' } });
    assert.equal((await post(hook.url, 'x', {}, { agent })).status, 202);
    assert.equal(socket.destroyed, false);
    await hook.write({ hook: { when: BY_HAND } });
    await until(() => isClosed(hook.url));
  });

  it('asks senders to try again while its file is broken', async () => {
    const hook = await startWebhook(OPEN);
    await hook.write({ other: { when: { webhook: OPEN } } });
    await hook.write({ hook: 'when: { webhook: { verificaton: none } }' });
    assert.equal((await post(hook.url, 'x')).status, 503);
  });

  it('needs attention while its port is taken, and listens once that is free', async () => {
    const squatter = await startServer(() => 'taken');
    const hook = await startWebhook(OPEN, { port: squatter.port });
    const { state, problem } = await hook.row('hook');
    assert.equal(state, 'needs_attention');
    assert.match(problem, new RegExp(`Port ${squatter.port} is in use`));
    await assert.rejects(hook.api.sendTestDelivery('hook'), /is in use/);
    await squatter.close();
    await until(async () => (await hook.row('hook')).problem === null);
    assert.equal((await post(hook.url, 'x')).status, 202);
  });

  it('follows a change of port', async () => {
    const hook = await startWebhook(OPEN);
    const port = await freePort();
    writeFiles(hook.home, { 'config.yaml': { webhooks: { port } } });
    await hook.services.catalog.refresh();
    const { url } = await hook.row('hook');
    assert.equal(url, hook.url.replace(`:${hook.port}/`, `:${port}/`));
    await until(async () => (await post(url, 'x')).status === 202);
    assert.ok(await isClosed(hook.url));
  });

  it('comes with a curl line that works', async function () {
    if (spawnSync('curl', ['--version']).error) this.skip();
    const hook = await startWebhook({}, { publicUrl: 'https://hooks.example.com' });
    const { curl, publicUrl } = await hook.api.webhookDetails('hook');
    assert.equal(publicUrl, `https://hooks.example.com${new URL(hook.url).pathname}`);
    const { stdout } = await promisify(exec)(curl, { env: { ...process.env, no_proxy: '*' } });
    assert.equal(JSON.parse(stdout).run_id, (await hook.finished('hook'))[0].id);
  });

  it('and its generated secret can each be rotated', async () => {
    const hook = await startWebhook();
    const statusWith = async ({ url, secret }) => (await post(url, 'x', signed('x', secret))).status;
    assert.equal(await statusWith({ url: hook.url, secret: '' }), 401);
    const first = await hook.api.webhookDetails('hook');
    assert.equal(await statusWith(first), 202);
    const second = await hook.api.rotateWebhook('hook', 'secret');
    assert.deepEqual([await statusWith(first), await statusWith(second)], [401, 202]);
    const third = await hook.api.rotateWebhook('hook', 'url');
    assert.deepEqual([await statusWith(second), await statusWith(third)], [404, 202]);
    assert.deepEqual(await (await hook.restart()).api.webhookDetails('hook'), third);
  });

  it('and its secret go with the automation', async () => {
    const hook = await startWebhook();
    const before = await hook.api.webhookDetails('hook');
    await hook.api.delete('hook');
    assert.ok(!readFileSync(join(hook.home, 'secrets.json'), 'utf8').includes(before.secret));
    await hook.write({ hook: { when: { webhook: {} } } });
    const after = await hook.api.webhookDetails('hook');
    assert.ok(after.url !== before.url && after.secret !== before.secret);
    assert.equal((await hook.api.sendTestDelivery('hook')).status, 202);
  });
});
