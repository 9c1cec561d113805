import assert from 'node:assert/strict';
import { chmodSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BY_HAND, node, startEngine } from '../../support/engine.ts';
import { tempFolder } from '../../support/folders.ts';
import { runOne } from '../../support/runs.ts';
import { until } from '../../support/until.ts';

const onPosix = process.platform === 'win32' ? it.skip : it;
const printArguments = 'console.log(JSON.stringify(process.argv.slice(1)))';

describe('Commands', () => {
  it('get names with spaces, quotes, backslashes and $(...) unchanged, each as one argument', async () => {
    const data = [
      'a b',
      `it's "x"`,
      'back\\slash\\',
      '$(touch x)',
      '`id`; ls',
      '%PATH%',
      '{{date}}',
      '-n',
      '',
      'é\n😀',
    ];
    const { run } = await runOne({ do: { command: node(printArguments, '{{sse.data}}') } }, { data });
    assert.deepEqual(JSON.parse(run.result), data);
  });

  it('do not start when a value would be an option', async () => {
    const { run } = await runOne({ do: { command: 'git log {{sse.data}}' } }, { data: '--output=x' });
    assert.deepEqual([run.status, run.reason], ['failed', 'invalid_input']);
  });

  it('give their trimmed output as the result, and both streams to the transcript', async () => {
    const code = 'process.stderr.write("aside"); process.stdin.pipe(process.stdout)';
    const { run, entries } = await runOne(
      { do: { command: node(code), stdin: ' {{sse.data}}\n' } },
      { data: 'é'.repeat(100_000) },
    );
    assert.equal(run.result, 'é'.repeat(100_000));
    assert.equal(entries.find(({ stream }) => stream === 'stderr').text, 'aside');
  });

  it('need not read their input', async () => {
    const { run } = await runOne(
      { do: { command: node(''), stdin: '{{sse.data}}' } },
      { data: 'x'.repeat(1e6) },
    );
    assert.equal(run.status, 'ran');
  });

  it('fail with the exit code and what they said', async () => {
    const { run } = await runOne({
      do: { command: node('console.error("no such branch"); process.exit(3)') },
    });
    assert.deepEqual([run.status, run.reason], ['failed', 'exit_code']);
    assert.match(run.error, /exited with code 3: no such branch$/);
  });

  it('fail, rather than give a cut result, when they print too much', async () => {
    const { run } = await runOne({ do: { command: node('process.stdout.write("x".repeat(17 * 2 ** 20))') } });
    assert.deepEqual([run.reason, run.result], ['too_large', null]);
  });

  it('blame the #! line of a script that is there', async function () {
    if (process.platform === 'win32') this.skip();
    const folder = tempFolder();
    writeFileSync(join(folder, 'crlf'), '#!/bin/sh\r\necho hi\r\n', { mode: 0o755 });
    writeFileSync(join(folder, 'other'), '#!/no/such/python\n', { mode: 0o755 });
    const errorOf = async (action) => (await runOne({ do: action })).run.error;
    assert.match(await errorOf({ command: './crlf', cwd: folder }), /has Windows line ends/);
    assert.match(await errorOf({ command: 'other', env: { PATH: folder } }), /names \/no\/such\/python/);
  });

  it('name what kept them from starting', async () => {
    const cases = [
      [{ command: 'no-such-program-here' }, /no-such-program-here was not found/],
      [{ command: node(''), cwd: join(tempFolder(), 'gone') }, /There is no folder .*gone/],
      [{ command: node('', '{{sse.data}}') }, /NUL character/, 'a\0b'],
      [{ command: node('', '{{sse.data}}') }, /too long/, 'x'.repeat(3e6)],
    ];
    for (const [action, message, data] of cases)
      assert.match((await runOne({ do: action }, { data })).run.error, message);
  });

  it("see only their own secrets, and none of the editor's variables", async () => {
    const env = {
      UNPROMPTED_SECRET_KEY: 'hunter22',
      UNPROMPTED_API_KEY: 'k',
      VSCODE_PID: '1',
      ELECTRON_RUN_AS_NODE: '1',
      KEPT: 'yes',
    };
    const action = {
      command: node('console.log(JSON.stringify(process.env))'),
      env: { MINE: '{{secrets.KEY}}' },
    };
    const { run } = await runOne({ do: action }, { env });
    const seen = JSON.parse(run.result);
    assert.deepEqual(
      Object.keys(env).filter((name) => name in seen),
      ['KEPT'],
    );
    assert.deepEqual([seen.MINE, seen.UNPROMPTED_RUN_ID], ['••••••', run.id]);
  });

  describe("and the login shell's environment", () => {
    const withShell = (script, more = {}) => {
      const folder = tempFolder({ sh: `#!/bin/sh\n${script}`, 'bin/tool': '#!/bin/sh\necho "$GREETING"' });
      for (const file of ['sh', 'bin/tool']) chmodSync(join(folder, file), 0o755);
      return {
        env: { SHELL: join(folder, 'sh'), TERM: undefined, VSCODE_CLI: undefined, HERE: folder, ...more },
      };
    };
    const profile = 'echo Welcome; export PATH="$HERE/bin" GREETING="two\nlines"; exec /bin/sh -c "$4"';

    onPosix('find programs that the profile adds, and those that it drops', async () => {
      const { run } = await runOne({ do: { shell: 'tool | cat' } }, withShell(profile));
      assert.equal(run.result, 'two\nlines');
    });

    onPosix('keep the environment of a terminal', async () => {
      const { run } = await runOne(
        { do: { command: 'tool' } },
        withShell(profile, { TERM: 'xterm', SHLVL: '1' }),
      );
      assert.equal(run.reason, 'not_started');
    });

    onPosix('let the profile clean up when the engine stops before it is done', async () => {
      const { env } = withShell(`trap 'rm "$HERE/lock"' HUP; touch "$HERE/lock"; sleep 30`);
      const engine = await startEngine({
        automations: { job: { when: BY_HAND, do: { command: 'true' } } },
        env,
      });
      await engine.api.runNow('job');
      await until(() => existsSync(join(env.HERE, 'lock')));
      await engine.stop();
      await until(() => !existsSync(join(env.HERE, 'lock')));
    });

    onPosix('still run when the shell is broken', async () => {
      assert.equal((await runOne({ do: { command: 'echo hi' } }, withShell('exit 1'))).run.result, 'hi');
    });
  });
});

describe('Scripts', () => {
  onPosix('stop at the first error', async () => {
    const { run, entries } = await runOne({ do: { shell: 'echo one\nfalse\necho two' } });
    assert.equal(run.error, 'The script exited with code 1: one');
    assert.deepEqual(
      entries.filter(({ type }) => type === 'output').map(({ text }) => text),
      ['one\n'],
    );
  });

  onPosix('take values as text, through env', async () => {
    const action = { shell: `printf '%s \\{{kept}}' "$V"`, env: { V: '{{sse.data}}' } };
    assert.equal((await runOne({ do: action }, { data: '$(id); "x"' })).run.result, '$(id); "x" {{kept}}');
  });
});
