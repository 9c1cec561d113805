import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { outcomesOf, startAgent } from '../../support/agent.ts';
import { afterTest } from '../../support/cleanup.ts';
import { node } from '../../support/engine.ts';
import { writeFiles } from '../../support/folders.ts';
import { freePort } from '../../support/http.ts';
import { until } from '../../support/until.ts';

const official = (name) =>
  join(import.meta.dirname, `../../../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);

describe('MCP tools', () => {
  it('uses the listed tools of the filesystem server over stdio, and refuses its others', async () => {
    const config = { mcp_servers: { fs: { command: [process.execPath, official('filesystem'), '.'] } } };
    const { model, engine, cwd, call } = await startAgent({
      files: { 'a.txt': 'Inside' },
      config,
      agent: { tools: ['fs/read_text_file'] },
    });
    const { notices } = await engine.openWindow();
    const results = await call(
      ['fs__read_text_file', { path: join(cwd, 'a.txt') }],
      ['fs__read_text_file', { path: join(cwd, 'gone') }],
      ['fs__write_file', { path: join(cwd, 'b.txt'), content: 'x' }],
    );
    assert.deepEqual([outcomesOf(results), results[0].output], [['done', 'failed', 'refused'], 'Inside']);
    assert.deepEqual(
      model.requests[0].tools.filter((name) => name.includes('__')),
      ['fs__read_text_file'],
    );
    assert.deepEqual(readdirSync(cwd), ['a.txt']);
    assert.equal((await until(() => notices[0])).tool, 'fs/write_file');
  });

  it('gives a server its secret, and keeps that from the model', async () => {
    const all = { command: [process.execPath, official('everything')], env: { TOKEN: '{{secrets.T}}' } };
    const { model, call } = await startAgent({
      config: { mcp_servers: { all } },
      agent: { tools: ['all/*'] },
      env: { UNPROMPTED_SECRET_T: 'sesame-1' },
    });
    const [env] = await call(['all__get-env', {}]);
    assert.match(env.output, /"TOKEN": "•+"/);
    assert.doesNotMatch(JSON.stringify(model.requests), /sesame-1/);
  });

  it('uses the everything server over HTTP, images included', async () => {
    const port = await freePort();
    const server = spawn(process.execPath, [official('everything'), 'streamableHttp'], {
      env: { PORT: `${port}` },
    });
    afterTest(() => server.kill());
    let printed = '';
    for (const stream of [server.stdout, server.stderr]) stream.on('data', (text) => (printed += text));
    await until(() => printed.includes(`${port}`));
    const config = { mcp_servers: { all: { url: `http://127.0.0.1:${port}/mcp` } } };
    const { model, call } = await startAgent({ config, agent: { tools: ['all/*'] } });
    const [echo] = await call(['all__echo', { message: 'Hello' }], ['all__get-tiny-image', {}]);
    assert.deepEqual([echo.output, model.requests[1].images.length], ['Echo: Hello', 1]);
  });

  it('fails before any model call when a server does not start, with what it printed', async () => {
    const config = {
      mcp_servers: { bad: { command: node('console.log("Banner"); console.error("No token")') } },
    };
    const { model, engine } = await startAgent({ config, agent: { tools: ['bad/*'] } });
    assert.match((await engine.run('a')).error, /The MCP server bad can't be used.*No token/);
    assert.equal(model.requests.length, 0);
  });

  it('needs attention while its server, or the secret of that, is missing', async () => {
    const homeFiles = { 'agents/helper.md': '---\ntools: [wiki/search]\n---\nHelp' };
    const { model, engine } = await startAgent({ homeFiles, agent: { name: 'helper' } });
    assert.match((await engine.row('a')).problem, /no MCP server "wiki"/);
    const wiki = { command: 'wiki-server', env: { TOKEN: '{{secrets.WIKI}}' } };
    writeFiles(engine.home, { 'config.yaml': { ...model.config, mcp_servers: { wiki } } });
    await until(async () => /secret WIKI/.test((await engine.row('a')).problem));
    await engine.services.secrets.set('WIKI', 'token-of-wiki');
    assert.equal((await engine.row('a')).problem, null);
  });
});
