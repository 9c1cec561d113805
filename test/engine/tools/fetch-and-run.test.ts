import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fetchGuard } from '../../../src/engine/tools/fetch.ts';
import { hostsNamedIn } from '../../../src/schema/own-hosts.ts';
import { Refusal } from '../../../src/engine/tools/refusal.ts';
import { freeArguments } from '../../../src/engine/tools/run-rule.ts';
import { joinCommand } from '../../../src/schema/command-line.ts';
import { calling, outcomesOf, startAgent } from '../../support/agent.ts';
import { node } from '../../support/engine.ts';
import { startServer } from '../../support/http.ts';
import { until } from '../../support/until.ts';

describe('The fetch tool', () => {
  it('gives readable text from a host that the instructions name', async () => {
    const body = '<title>Shop</title><script>noise()</script><p>Only 5 €</p>';
    const site = await startServer(({ url }) =>
      url === '/gone' ? { status: 404 } : { headers: { 'content-type': 'text/html' }, body },
    );
    const { call } = await startAgent({ agent: { instructions: `Check ${site.url}.` } });
    const [page, gone, file] = await call(
      ...[site.url, new URL('/gone', site.url).href, 'file:///a.txt'].map((url) => ['fetch', { url }]),
    );
    assert.equal(page.output, 'Shop\n\nOnly 5 €');
    assert.match(gone.output, /answered 404/);
    assert.equal(file.outcome, 'failed');
  });

  it('opens only the public web for "*"', async () => {
    const site = await startServer(() => 'Reached');
    const { call } = await startAgent({ beside: { hosts: ['*'] } });
    const urls = [site.url, site.url.replace('127.0.0.1', 'localhost')];
    assert.deepEqual(outcomesOf(await call(...urls.map((url) => ['fetch', { url }]))), [
      'refused',
      'refused',
    ]);
    assert.equal(site.requests.length, 0);
    const { address } = fetchGuard(['*']);
    const url = new URL('https://example.com');
    for (const inside of ['10.0.0.1', '::ffff:192.168.0.1', 'fd00::1'])
      assert.throws(() => address(inside, url), Refusal);
    address('93.184.216.34', url);
  });

  it('takes only the hosts that the author wrote out', () => {
    const text =
      'See (https://a.example/x), shop.com. Not README.md, me@mail.com, https://{{x}}.b.com, {{x}}.c.com or https://d.com{{x}}';
    assert.deepEqual(hostsNamedIn([text]), ['a.example', 'www.a.example', 'shop.com', 'www.shop.com']);
  });
});

describe('The run tool', () => {
  it('matches a pattern against arguments, not a line', () => {
    const free = (pattern, ...argv) => freeArguments(pattern.split(' '), argv);
    assert.deepEqual(free('git log *', 'git', 'log'), []);
    assert.deepEqual(free('git log *', 'git', 'log', '-n', 'a b'), ['-n', 'a b']);
    assert.deepEqual(free('wc *.md', 'wc', 'a.md'), ['a.md']);
    for (const argv of [
      ['git log', 'x'],
      ['git', 'logs'],
      ['git', '-c', 'x', 'log'],
      ['./git', 'log'],
    ])
      assert.equal(free('git log *', ...argv), undefined);
    assert.equal(free('wc *.md', 'wc', 'a.md', 'b.md'), undefined);
    assert.equal(free('ab*ba', 'aba'), undefined);
  });

  it('runs what a pattern allows with no shell, and keeps free arguments within the rules', async () => {
    const echo = node('console.log(process.argv.slice(1).join("|")); process.exitCode = 3');
    const { call } = await startAgent({
      files: { '.env': 'x' },
      agent: { tools: [{ run: `${joinCommand(echo)} *` }] },
    });
    const run = (...words) => ['run', { command: [...echo, ...words] }];
    const [done, line, ...refused] = await call(
      run('$(id); a', 'Fix: the /usr path'),
      ['run', { command: `${joinCommand(echo)} a && b` }],
      ['run', { command: node('') }],
      ...['.env', 'HEAD:.env', '--file=../x', '--outp=x'].map((word) => run(word)),
    );
    assert.equal(done.output, 'Exit code 3\n$(id); a|Fix: the /usr path');
    assert.equal(line.outcome, 'failed');
    assert.deepEqual(outcomesOf(refused), Array(5).fill('refused'));
  });

  it('ends its process when the run is stopped', async () => {
    const { model, engine, cwd } = await startAgent({ agent: { tools: ['run'] } });
    model.script = calling([
      'run',
      { command: node('fs.writeFileSync("pid", `${process.pid}`); setInterval(() => {}, 1000)') },
    ]);
    const { id } = await engine.api.runNow('a');
    const pid = await until(() => Number(readFileSync(join(cwd, 'pid'))));
    await engine.api.stop(id);
    assert.equal((await engine.api.waitFor(id)).status, 'stopped');
    await until(() => assert.throws(() => process.kill(pid, 0)) ?? true);
  });
});
