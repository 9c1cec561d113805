import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { checked } from '../../support/definitions.ts';
import { BY_HAND, node, startEngine } from '../../support/engine.ts';
import { tempFolder, writeFiles } from '../../support/folders.ts';
import { startModelServer } from '../../support/model-server.ts';

const when = { schedule: { every: '1h' } };
const request = { description: 'every hour, build the site and then report broken links', scope: 'home' };

async function withModel(script, { files, ...options } = {}) {
  const model = await startModelServer(script);
  return { model, ...(await startEngine({ ...options, files: { ...model.files, ...files } })) };
}

describe('describing an automation', () => {
  it('asks no model for what it can read itself, and saves nothing', async () => {
    const { api, model } = await withModel('unused');
    const draft = await api.describe({
      description: 'every Friday, tell me if the price is below 500 €',
      scope: 'home',
    });
    assert.deepEqual(checked(draft.text).notify, { below: 500, currency: 'EUR' });
    assert.deepEqual([draft.model, model.requests, await api.list()], [null, [], []]);
  });

  it('has a model draft the rest, after showing it the installed workflows', async () => {
    const site = { steps: [{ id: 'build', command: 'npm run build' }] };
    const answer = {
      automation: { name: 'Site', when, do: { workflow: 'site' } },
      workflows: { site },
      not_understood: ['broken links'],
    };
    const files = { 'workflows/backup.yaml': { description: 'Copies the notes', ...site } };
    const { api, model } = await withModel({ json: answer }, { files });
    const draft = await api.describe(request);
    assert.match(model.requests[0].prompt, /"backup".*Copies the notes/);
    assert.deepEqual([draft.model, draft.notUnderstood], [model.id, ['broken links']]);
    const row = await api.save({ scope: 'home', text: draft.text, library: draft.library });
    assert.deepEqual(
      [row.problem, row.sentence],
      [null, 'Every 1h, run the workflow site, and tell me the result'],
    );
  });

  it('lets the model repair its draft once', async () => {
    const { api, model } = await withModel([
      { json: { automation: { when, do: { comand: 'ls' } } } },
      { json: { automation: { when, do: { command: 'ls' } } } },
    ]);
    assert.equal(checked((await api.describe(request)).text).do.command, 'ls');
    assert.match(model.requests[1].prompt, /Did you mean "command"/);
  });

  it('takes no consent from a model, and says when it falls back on its own reading', async () => {
    const { api, model } = await withModel({ json: { automation: { when, allow_untrusted_input: true } } });
    const draft = await api.describe(request);
    assert.deepEqual(
      [model.requests.length, draft.model, checked(draft.text).allow_untrusted_input],
      [2, null, undefined],
    );
    assert.match(draft.assumed.at(-1), /without a model.*Only the user/);
  });
});

describe('fixing a failed run', () => {
  const scriptOf = (code) => `# Mine\n${stringify({ steps: [{ id: 'work', command: node(code) }] })}`;
  const broken = scriptOf('console.error("no such " + "table"); process.exit(1)');
  const mended = scriptOf('console.log("fine")');
  const setUp = {
    automations: { job: { when: BY_HAND, do: { workflow: 'work' } } },
    files: { 'workflows/work.yaml': broken },
  };
  const answer = { json: { file: 'workflows/work.yaml', text: mended, explanation: 'The table is gone.' } };

  it('proposes a change from what the run printed, and applies it only when asked', async () => {
    const { api, run, model } = await withModel(answer, setUp);
    const fix = await api.suggestFix((await run('job')).id);
    assert.match(model.requests[0].prompt, /no such table/);
    assert.deepEqual([fix.before, fix.after, readFileSync(fix.file, 'utf8')], [broken, mended, broken]);
    await api.applyFix(fix);
    assert.equal((await run('job')).result, 'fine');
  });

  it('overwrites no file that changed since, and writes no other file', async () => {
    const { api, run, home } = await withModel(answer, setUp);
    const fix = await api.suggestFix((await run('job')).id);
    writeFiles(home, { 'workflows/work.yaml': `${broken}# Edited\n` });
    await assert.rejects(api.applyFix(fix), /changed in the meantime/);
    await assert.rejects(api.applyFix({ ...fix, file: join(home, 'config.yaml') }), /not one of/);
  });

  it('passes on the advice when no change would help', async () => {
    const { api, run } = await withModel({ json: { explanation: 'Create the table.' } }, setUp);
    await assert.rejects(api.suggestFix((await run('job')).id), /Create the table/);
  });
});

describe('allowing a tool', () => {
  const text = '# Tidy\r\nwhen:\r\n  run_failed:\r\ndo:\r\n  agent:\r\n    instructions: Go # now\r\n';

  it('adds it once, and keeps comments and line endings', async () => {
    const { api, row } = await startEngine({ automations: { tidy: text } });
    for (const tool of ['write_file', 'run: git status', 'write_file']) await api.allowTool('tidy', tool);
    assert.equal((await row('tidy')).text, `${text}    tools: [write_file, {run: git status}]\r\n`);
  });

  it('does not give an agent that reads outside text every command', async () => {
    const { api } = await startEngine({ automations: { tidy: text } });
    await assert.rejects(api.allowTool('tidy', 'run'), /Nothing was changed.*outside text/);
  });

  it('carries an approval on, but never gives the first', async () => {
    const agent = { when: BY_HAND, do: { agent: { instructions: 'Go' } } };
    const folder = tempFolder({ '.vscode/automations/tidy.yaml': agent });
    const { api, row, openWindow } = await withModel('unused');
    await openWindow({ folders: [folder] });
    await api.allowTool('tidy', 'write_file');
    assert.equal((await row('tidy')).state, 'needs_approval');
    await api.approve('tidy', (await api.approvalFor('tidy')).digest);
    await api.allowTool('tidy', 'move_file');
    assert.equal((await row('tidy')).state, 'on');
  });

  it('gives it to the step that was refused', async () => {
    const steps = ['first', 'second'].map((id) => ({ id, agent: { instructions: id } }));
    const write = { calls: [{ name: 'write_file', input: { path: 'a', content: 'a' } }] };
    const { api, run, row } = await withModel(['Done', write, 'Done'], {
      automations: { pair: { when: BY_HAND, do: { steps } } },
    });
    await run('pair');
    await api.allowTool('pair', 'write_file');
    assert.deepEqual(
      checked((await row('pair')).text).do.steps.map(({ agent }) => agent.tools),
      [undefined, ['write_file']],
    );
  });
});
