import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { launchOf } from '../../../src/engine/agents/acp-launch.ts';
import { outcomesOf, startAgent } from '../../support/agent.ts';
import { node } from '../../support/engine.ts';
import { tempFolder } from '../../support/folders.ts';
import { startModelServer } from '../../support/model-server.ts';
import { until } from '../../support/until.ts';

const SCRIPTED = [process.execPath, join(import.meta.dirname, '../../support/scripted-acp-agent.js')];
const scripted = (calls, { tools = [], env = {}, ...options } = {}) =>
  startAgent({
    agent: { acp: SCRIPTED, tools },
    beside: { env: { CALLS: JSON.stringify(calls), ...env } },
    ...options,
  });
const on = (kind, path) => ({ kind, locations: [{ path }] });
const execute = (command) => ({ kind: 'execute', rawInput: { command } });

describe('Coding agents', () => {
  it('start in their strictest mode, and get only reading by default', async () => {
    const { engine } = await scripted([
      on('read', 'a'),
      on('read', '.env'),
      on('edit', 'a'),
      execute('ls'),
      { kind: 'switch_mode' },
    ]);
    const { notices } = await engine.openWindow();
    assert.equal(
      (await engine.run('a')).result,
      'plan allow_once reject_once reject_once reject_once reject_once',
    );
    assert.equal((await until(() => notices[0])).tool, 'write_file');
  });

  it('get what `tools` lists, and their edits can be undone', async () => {
    const allowed = [on('edit', 'a'), execute("git log --format='%h; $x'")];
    const refused = [
      on('edit', 'new'),
      on('edit', '../a'),
      on('delete', 'a'),
      execute('git log $(id)'),
      execute('git log "\'" $(id) "\'"'),
      execute('git push'),
      { kind: 'fetch', rawInput: { url: 'https://example.com' } },
    ];
    const { engine, cwd, resultsOf } = await scripted([...allowed, ...refused], {
      files: { a: 'old' },
      tools: ['edit_file', { run: 'git log *' }],
    });
    const run = await engine.run('a');
    assert.match(run.result, /^default /);
    assert.deepEqual(outcomesOf(await resultsOf(run)), ['done', 'done', ...refused.map(() => 'refused')]);
    assert.match((await engine.api.changedFiles(run.id))[0].diff, /-old[^]*\+edited/);
    await engine.api.undo(run.id);
    assert.equal(readFileSync(join(cwd, 'a'), 'utf8'), 'old');
  });

  it('are held to the step limit', async () => {
    const { engine } = await scripted(Array(5).fill(on('read', 'a')), { more: { limits: { steps: 3 } } });
    assert.match((await engine.run('a')).error, /limit of 3 steps/);
  });

  it('can be stopped, and what they changed is still listed', async () => {
    const { engine, cwd } = await scripted([on('edit', 'a')], { tools: ['write_file'], env: { HANG: '1' } });
    const { id } = await engine.api.runNow('a');
    await until(() => existsSync(join(cwd, 'a')));
    await engine.api.stop(id);
    assert.equal((await engine.api.waitFor(id)).status, 'stopped');
    assert.deepEqual(
      (await engine.api.changedFiles(id)).map(({ change }) => change),
      ['added'],
    );
  });

  it('fail with what they printed', async () => {
    const { engine } = await startAgent({ agent: { acp: node('console.error("Please log in")') } });
    assert.match((await engine.run('a')).error, /Please log in/);
  });

  it('are known by name, also through npx', () => {
    assert.deepEqual(launchOf('Gemini').argv, ['gemini', '--acp']);
    assert.deepEqual(launchOf('npx @agentclientprotocol/codex-acp@2'), {
      name: 'codex',
      argv: ['npx', '@agentclientprotocol/codex-acp@2'],
      env: { INITIAL_AGENT_MODE: 'read-only' },
    });
  });
});

describe('opencode', () => {
  const version = '1.19.5';
  const folder = join(homedir(), '.cache/unprompted', `opencode-${version}`);
  const system = `opencode-${process.platform.replace('win32', 'windows')}-${process.arch}`;
  const program = join(
    folder,
    'node_modules',
    system,
    'bin',
    process.platform === 'win32' ? 'opencode.exe' : 'opencode',
  );

  before(function () {
    this.timeout(150_000);
    const install = `npm install --ignore-scripts --no-audit --no-fund --prefix "${folder}" opencode-ai@${version}`;
    if (!existsSync(program)) spawnSync(install, { shell: true, timeout: 120_000 });
    if (existsSync(program)) return;
    console.log('Skipped: opencode could not be installed from npm');
    this.skip();
  });

  it('works on the scripted model, and asks before each tool', async function () {
    this.timeout(150_000);
    const cwd = tempFolder();
    const steps = [
      { calls: [{ name: 'write', input: { filePath: join(cwd, 'note.txt'), content: 'Hello' } }] },
      { calls: [{ name: 'bash', input: { command: 'touch ran', description: 'Make a file' } }] },
      'Finished',
    ];
    const model = await startModelServer(({ tools, results }) =>
      tools.length > 0 ? steps[results.length] : 'A title',
    );
    const settings = {
      model: 'scripted/test',
      small_model: 'scripted/test',
      enabled_providers: ['scripted'],
      provider: {
        scripted: { npm: '@ai-sdk/openai-compatible', options: { baseURL: model.url }, models: { test: {} } },
      },
      autoupdate: false,
      share: 'disabled',
      snapshot: false,
      lsp: false,
      formatter: false,
      experimental: { continue_loop_on_deny: true },
    };
    const home = tempFolder();
    const off = [
      'AUTOUPDATE',
      'MODELS_FETCH',
      'DEFAULT_PLUGINS',
      'LSP_DOWNLOAD',
      'SHARE',
      'CLAUDE_CODE',
      'EXTERNAL_SKILLS',
    ];
    const env = {
      ...Object.fromEntries(off.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
      ...Object.fromEntries(
        ['CONFIG', 'DATA', 'CACHE', 'STATE'].map((name) => [`XDG_${name}_HOME`, join(home, name)]),
      ),
      // Whatever else it tries to reach ends at the scripted server.
      ...Object.fromEntries(
        ['HTTP_PROXY', 'HTTPS_PROXY', 'http_proxy', 'https_proxy', 'npm_config_registry'].map((name) => [
          name,
          model.origin,
        ]),
      ),
      NO_PROXY: '127.0.0.1',
      no_proxy: '127.0.0.1',
      npm_config_offline: 'true',
      HOME: home,
      OPENCODE_PURE: '1',
      OPENCODE_CONFIG_CONTENT: JSON.stringify(settings),
    };
    const { engine, resultsOf } = await startAgent({
      cwd,
      agent: { acp: [program, 'acp'], tools: ['write_file'] },
      beside: { env },
    });
    const run = await engine.run('a');
    assert.deepEqual([run.error, run.result, run.model], [null, 'Finished', 'acp/opencode']);
    assert.deepEqual(outcomesOf(await resultsOf(run)), ['done', 'refused']);
    assert.deepEqual(readdirSync(cwd), ['note.txt']);
    assert.match((await engine.api.changedFiles(run.id))[0].diff, /\+Hello/);
  });
});
