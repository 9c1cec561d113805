import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../support/folders.ts';
import { runCli } from '../support/processes.ts';

const page = readFileSync(join(import.meta.dirname, '../../docs/cli.md'), 'utf8');
const wordsOf = (line) => [...line.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);

async function commandsUnder(...parent) {
  const { stdout } = await runCli(tempFolder(), [...parent, '--help']);
  const names = [...stdout.split('\nCommands:')[1].matchAll(/^ {2}([\w-]+)/gm)].map(([, name]) => name);
  return names.filter((name) => name !== 'help').toSorted();
}

describe('The page on the command line', () => {
  it('has examples that work, one after another', async () => {
    const lines = [...page.matchAll(/^```sh\r?\n([^]*?)^```/gm)].flatMap(([, block]) =>
      block.trim().split('\n'),
    );
    assert.ok(lines.length > 5);
    const home = tempFolder();
    for (const line of lines) {
      const [program, ...args] = wordsOf(line);
      const { status, stdout, stderr } = await runCli(home, args);
      assert.deepEqual([program, status, stdout !== ''], ['unprompted', 0, true], `${line}\n${stderr}`);
    }
  });

  it('names every command and subcommand in its table, and no other', async () => {
    const table = page.slice(page.search(/^\| Command/m), page.indexOf('## JSON'));
    const firstCells = [...table.matchAll(/^\| (`.*?) +\| /gm)].map(([, cell]) => cell);
    const uses = firstCells.flatMap((cell) =>
      [...cell.matchAll(/`(.*?)`/g)].map(([, use]) => use.split(' ')),
    );
    assert.deepEqual(uses.map(([name]) => name).toSorted(), await commandsUnder());
    const { stdout: help } = await runCli(tempFolder(), ['--help']);
    // Help shows a command that has subcommands with no arguments.
    const parents = uses.filter(([name, next]) => next && new RegExp(`^ {2}${name} {2}`, 'm').test(help));
    assert.ok(parents.length >= 3);
    for (const [name, choices] of parents)
      assert.deepEqual(choices.split(String.raw`\|`).toSorted(), await commandsUnder(name));
  });
});
