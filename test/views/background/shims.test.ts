import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { runProgram } from '../../../src/views/background/program.ts';
import { shimsOf, writeShims } from '../../../src/views/background/shims.ts';
import { tempFolder } from '../../support/folders.ts';
import { CLI } from '../../support/processes.ts';

describe("The terminal's shims", () => {
  it('pass arguments and the exit code on, from any path, and follow an update', async function () {
    if (process.platform === 'win32') this.skip();
    const [old, present] = ["it's $HOME `é`/1.cjs", "it's $HOME `é`/2.cjs"];
    const root = tempFolder({
      [old]: '',
      [present]: 'console.log(JSON.stringify(process.argv.slice(2))); process.exitCode = 3',
    });
    const write = (script) =>
      writeShims(join(root, 'bin'), { runtime: process.execPath, script: join(root, script), home: root });
    await write(old);
    await Promise.all([write(present), write(present)]);
    const { status, stdout } = spawnSync('unprompted', ['a b', '$X', ''], {
      env: { PATH: join(root, 'bin') },
    });
    assert.deepEqual([status, JSON.parse(stdout)], [3, ['a b', '$X', '']]);
    assert.deepEqual(readdirSync(join(root, 'bin')), ['unprompted']);
  });

  it('keep a path as text on Windows', () => {
    const shims = shimsOf({ runtime: 'C:\\R&D 100%\\Code.exe', script: 'C:\\é\\cli.js', home: '' }, 'win32');
    assert.ok(shims['unprompted.cmd'].includes('set "runtime=C:\\R&D 100%%\\Code.exe"\r\n'));
  });
});

describe("The extension's own command", () => {
  it('fails with the words of the command', async () => {
    const program = { runtime: process.execPath, script: CLI, home: tempFolder() };
    await assert.rejects(runProgram(program, 'show', 'nil'), { message: /^There is no automation "nil"/ });
  });
});
