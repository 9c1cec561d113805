import assert from 'node:assert/strict';
import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { BY_HAND, node } from '../support/engine.ts';
import { tempFolder } from '../support/folders.ts';
import { startModelServer } from '../support/model-server.ts';
import { runCli } from '../support/processes.ts';

/** A home with the one automation `a`, and its first run. */
async function afterOneRun(script, automation) {
  const model = await startModelServer(script);
  const home = tempFolder({ ...model.files, 'automations/a.yaml': automation });
  const cli = (...args) => runCli(home, args, { env: { OLLAMA_HOST: '' } });
  const run = JSON.parse((await cli('run', 'a', '--wait', '--json')).stdout);
  return { model, cli, run, file: join(home, 'automations', 'a.yaml') };
}

describe('The command line, after a run', () => {
  it('shows a fix, and applies it only with --yes', async () => {
    const exiting = (status) =>
      `# Nightly\n${stringify({ when: BY_HAND, do: { command: node(`process.exit(${status})`) } })}`;
    const { cli, run, file } = await afterOneRun(
      { json: { file: 'automations/a.yaml', text: exiting(0), explanation: 'It exits with 3.' } },
      exiting(3),
    );
    assert.equal(run.status, 'failed');
    const shown = await cli('fix', run.id);
    assert.match(
      shown.stdout,
      /It exits with 3\.[^]*^-.*exit\(3\)[^]*^\+.*exit\(0\)[^]*Nothing was changed/m,
    );
    assert.equal(readFileSync(file, 'utf8'), exiting(3));

    const applied = await cli('fix', run.id, '--yes', '--json');
    assert.deepEqual([applied.status, JSON.parse(applied.stdout).applied], [0, true]);
    assert.equal(readFileSync(file, 'utf8'), exiting(0));
    assert.equal((await cli('run', 'a')).status, 0);
  });

  it('replies with the conversation so far', async () => {
    const { model, cli, run } = await afterOneRun(['Paris', 'Two million'], {
      when: BY_HAND,
      do: { ask: { prompt: 'Capital of France?' } },
    });
    const { status, stdout } = await cli('reply', run.id, 'How many live there?');
    assert.deepEqual([status, stdout.trim()], [0, 'Two million']);
    assert.match(model.requests.at(-1).text, /Capital of France\?[^]*Paris[^]*How many live there\?/);
  });

  it("undoes an agent's changes, and leaves a file that was edited since", async () => {
    const cwd = realpathSync(tempFolder({ 'old.txt': 'before', 'edited.txt': 'before' }));
    const names = ['old.txt', 'new.txt', 'edited.txt'];
    const [old, added, edited] = names.map((name) => join(cwd, name));
    const { cli, run } = await afterOneRun(
      [{ calls: names.map((path) => ({ name: 'write_file', input: { path, content: 'after' } })) }, 'Done'],
      { when: BY_HAND, do: { cwd, agent: { instructions: 'Write', tools: ['write_file'] } } },
    );
    writeFileSync(edited, 'mine');
    const partly = await cli('undo', run.id);
    assert.equal(partly.status, 1);
    for (const line of [`Restored ${old}`, `Left ${edited}`]) assert.ok(partly.stdout.includes(line), line);
    assert.deepEqual(
      [readFileSync(old, 'utf8'), existsSync(added), readFileSync(edited, 'utf8')],
      ['before', false, 'mine'],
    );

    writeFileSync(edited, 'after');
    const rest = await cli('undo', run.id, '--json');
    assert.deepEqual([rest.status, JSON.parse(rest.stdout)], [0, { restored: [edited], kept: [] }]);
    assert.equal(readFileSync(edited, 'utf8'), 'before');
  });
});
