import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { stringify } from 'yaml';
import { afterTest } from '../support/cleanup.ts';
import { BY_HAND, node } from '../support/engine.ts';
import { tempFolder } from '../support/folders.ts';
import { CLI, runCli, serve } from '../support/processes.ts';

const saying = (word) => stringify({ when: BY_HAND, do: { command: node(`console.log("${word}")`) } });

async function connect(home) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, 'mcp'],
      cwd: home,
      env: { ...process.env, UNPROMPTED_HOME: home },
    }),
  );
  afterTest(() => client.close());
  async function call(name, input = {}) {
    const { content, isError } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(content[0].text);
    return JSON.parse(content[0].text);
  }
  return { client, call };
}

describe('The MCP server', () => {
  it('lists, runs, pauses and reads history with no engine running, and shows no webhook address', async () => {
    const { call } = await connect(
      tempFolder({
        'automations/job.yaml': saying('hi'),
        'automations/hook.yaml': { when: { webhook: {} } },
      }),
    );
    const rows = await call('list_automations');
    assert.deepEqual(
      [rows.map(({ id }) => id), JSON.stringify(rows).includes('/events/')],
      [['hook', 'job'], false],
    );
    assert.equal((await call('run_automation', { id: 'job' })).result, 'hi');
    assert.equal((await call('pause_automation', { id: 'job' })).state, 'paused');
    assert.deepEqual(
      (await call('automation_history', { id: 'job', limit: 5 })).map(({ status }) => status),
      ['ran'],
    );
    await assert.rejects(call('run_automation', { id: 7 }), /needs "id" as text/);
  });

  it('can only propose, and has no tool to approve', async () => {
    const home = tempFolder({ 'automations/job.yaml': saying('old') });
    await serve(home);
    const { client, call } = await connect(home);
    assert.deepEqual(
      (await client.listTools()).tools.filter(({ name }) => /approv|secret/.test(name)),
      [],
    );
    const draft = await call('draft_automation', { description: 'weekdays at 18:30, summarise my day' });
    assert.equal(draft.state, 'needs_approval');
    await assert.rejects(call('run_automation', { id: draft.id }), /waits for your approval/);
    await assert.rejects(call('draft_automation', { yaml: 'when: { shedule: {} }' }), /line 1.*schedule/);
    await call('change_automation', { id: 'job', yaml: saying('new') });
    assert.equal((await call('run_automation', { id: 'job' })).result, 'old');
    await runCli(home, ['approve', 'job']);
    await call('delete_automation', { id: 'job' });
    assert.equal((await call('run_automation', { id: 'job' })).result, 'new');
  });
});
