import assert from 'node:assert/strict';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import spawn from 'cross-spawn';
import { ROOT } from '../../scripts/lib/programs.js';
import { BY_HAND, node } from '../support/engine.ts';
import { tempFolder } from '../support/folders.ts';

async function run(cwd, program, args, env = {}) {
  // `npm test` passes its own project's folder down in these.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_(?:config_(?:local_)?prefix|package_)/.test(name),
  );
  const child = spawn(program, args, { cwd, env: { ...Object.fromEntries(inherited), ...env } });
  child.stdin.end();
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  assert.equal(status, 0, `${program} ${args.join(' ')}\n${stdout}\n${stderr}`);
  return stdout;
}

/** What a commit of the checkout would hold. Packing builds, so it must not happen under the other tests. */
async function copyOfCheckout() {
  const copy = tempFolder();
  const listed = await run(ROOT, 'git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of listed.split('\0')) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(copy, file));
  }
  return copy;
}

async function assertInstalledCommandRuns(source) {
  const prefix = tempFolder();
  const quick = ['--prefer-offline', '--no-audit', '--no-fund'];
  await run(prefix, 'npm', ['install', '--global', '--prefix', prefix, ...quick, source]);
  const [lib, bin] = process.platform === 'win32' ? ['', ''] : ['lib', 'bin'];
  const installed = readdirSync(join(prefix, lib, 'node_modules/unprompted'));
  assert.deepEqual([installed.includes('dist'), installed.includes('node_modules')], [true, false]);

  const home = tempFolder({
    'automations/hello.yaml': { when: BY_HAND, do: { command: node('console.log(6 * 7)') } },
  });
  const command = join(prefix, bin, 'unprompted');
  const printed = await run(home, command, ['run', 'hello', '--wait', '--json'], { UNPROMPTED_HOME: home });
  const { status, result } = JSON.parse(printed);
  assert.deepEqual({ status, result }, { status: 'ran', result: '42' });
}

describe('the command, installed outside the checkout', function () {
  this.timeout(300_000);

  it("runs an automation from npm pack's tarball", async () => {
    const copy = await copyOfCheckout();
    symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'), 'junction');
    const [{ filename, files }] = JSON.parse(await run(copy, 'npm', ['pack', '--json']));
    assert.deepEqual(
      files.filter(({ path }) => /\.(?:map|tsx?)$/.test(path)),
      [],
    );
    await assertInstalledCommandRuns(join(copy, filename));
  });

  it('runs an automation from a git URL', async () => {
    const copy = await copyOfCheckout();
    const author = [
      '-c',
      'user.name=Test',
      '-c',
      'user.email=test@example.com',
      '-c',
      'commit.gpgsign=false',
    ];
    for (const args of [['init'], ['add', '.'], [...author, 'commit', '-m', 'All']])
      await run(copy, 'git', args);
    await assertInstalledCommandRuns(`git+${pathToFileURL(copy)}`);
  });
});
