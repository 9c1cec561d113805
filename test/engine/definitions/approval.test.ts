import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import { SECOND } from '../../../src/schema/units.ts';
import { BY_HAND, gate, node, startEngine } from '../../support/engine.ts';
import { fakeTime } from '../../support/fake-clock.ts';
import { tempFolder, writeFiles } from '../../support/folders.ts';
import { until } from '../../support/until.ts';

const JOB = '.vscode/automations/job.yaml';
const approve = async ({ api }, id = 'job') => api.approve(id, (await api.approvalFor(id)).digest);
const saying = (word) => stringify({ when: BY_HAND, do: { command: node(`console.log("${word}")`) } });

async function inWorkspace(files, { trusted = true, ...options } = {}) {
  const folder = tempFolder(files);
  const engine = await startEngine(options);
  await engine.openWindow({ folders: [folder], trusted });
  return { folder, engine };
}

describe("A workspace's automation", () => {
  it('runs only after approval, which outlives a restart, and replays nothing from before', async () => {
    const time = fakeTime();
    const { engine, folder } = await inWorkspace(
      { [JOB]: { when: { schedule: { every: '10s' } } } },
      { time },
    );
    await time.pass(35 * SECOND);
    await assert.rejects(engine.run('job'), /waits for your approval/);
    await approve(engine);
    const second = await engine.restart();
    await second.openWindow({ folders: [folder] });
    await time.pass(11 * SECOND);
    assert.deepEqual(
      (await second.history()).map(({ status }) => status),
      ['ran'],
    );
  });

  it('does not run in a workspace that is not trusted, even once approved', async () => {
    const { engine, folder } = await inWorkspace({ [JOB]: saying('hi') }, { trusted: false });
    await approve(engine);
    await assert.rejects(engine.run('job'), /not trusted/);
    await assert.rejects(engine.api.testRun({ scope: folder, text: saying('hi') }), /not open and trusted/);
  });

  const covered = {
    'its own file': [{ command: 'git status' }, JOB, saying('other')],
    'a script': [{ command: [process.execPath, 'tools/run'] }, 'tools/run'],
    'a script that a shell line starts': [{ shell: 'echo start && sh "tools/my run.sh"' }, 'tools/my run.sh'],
    "a package's scripts": [{ command: 'npm run build' }, 'package.json', '{"scripts":{"build":"other"}}'],
    'a script behind another program': [
      { command: 'env CI=1 tools/check' },
      'tools/check',
      '#!/bin/sh\nother',
    ],
    'a script in a folder that a shell line enters': [{ shell: 'cd tools && ./task.sh' }, 'tools/task.sh'],
    "a script in an interpreter's code": [{ command: 'sh -c "tools/run fast"' }, 'tools/run'],
    'a script that an agent may run': [
      { agent: { instructions: 'Go', tools: [{ run: 'tools/run *' }] } },
      'tools/run',
    ],
    'the scripts that an install runs': [
      { shell: 'CI=1 npm ci' },
      'package.json',
      '{"scripts":{"prepare":"other"}}',
    ],
    'the makefile of another folder': [{ command: 'make -C tools' }, 'tools/Makefile'],
    "knowledge beside an agent's file": [
      { workflow: { name: 'flow' } },
      '.vscode/automations/agents/notes.txt',
    ],
    'the tasks': [{ task: 'build' }, '.vscode/tasks.json'],
    "a task's script": [{ task: 'build' }, 'tools/task.sh'],
    'the npm script behind a task': [{ task: 'build' }, 'package.json', '{"scripts":{"build":"other"}}'],
    'a workflow': [
      { workflow: { name: 'flow' } },
      '.vscode/automations/workflows/flow.yaml',
      stringify({ steps: [{ id: 'a', command: 'other' }] }),
    ],
    "a workflow's agent": [{ workflow: { name: 'flow' } }, '.vscode/automations/agents/helper.md'],
  };
  for (const [what, [action, file, text = 'changed']] of Object.entries(covered)) {
    it(`needs approval again when ${what} changes, and shows the diff`, async () => {
      const { engine, folder } = await inWorkspace({
        [JOB]: { when: BY_HAND, do: action },
        'tools/run': 'first',
        'tools/my run.sh': 'first',
        'tools/task.sh': 'first',
        'package.json': '{"scripts":{"build":"first"}}',
        '.vscode/tasks.json':
          '{"tasks":[{"label":"build","command":"${workspaceFolder}/tools/task.sh"},{"type":"npm","script":"build"}]}',
        '.vscode/automations/workflows/flow.yaml': {
          steps: [{ id: 'a', agent: { name: 'helper', instructions: 'Go' } }],
        },
        '.vscode/automations/agents/helper.md': '---\nknowledge: [notes.txt]\n---\nfirst',
      });
      await approve(engine);
      assert.equal(await engine.api.approvalFor('job'), null);
      // A look that the start set off would find the change with no watch on its folder.
      await sleep(150);
      writeFiles(folder, { [file]: text });
      await until(async () => (await engine.row('job')).state === 'needs_approval');
      const changed = (await engine.api.approvalFor('job')).files.filter(
        ({ before, after }) => before !== after,
      );
      assert.deepEqual(
        changed.map(({ path }) => path),
        [join(folder, file)],
      );
    });
  }

  it('stays approved when only its data changes', async () => {
    const { engine, folder } = await inWorkspace({
      [JOB]: { when: BY_HAND, do: { command: 'git add notes.txt' } },
      'notes.txt': 'a',
    });
    await approve(engine);
    writeFiles(folder, { 'notes.txt': 'b' });
    assert.equal(await engine.api.approvalFor('job'), null);
  });

  it('is checked again at each start', async () => {
    const { command, open } = gate();
    const { engine, folder } = await inWorkspace({
      [JOB]: { when: BY_HAND, do: { command: [...command, 'later.js'] } },
    });
    await approve(engine);
    await engine.api.runNow('job');
    await engine.api.runNow('job');
    writeFiles(folder, { 'later.js': 'new' });
    open();
    assert.deepEqual(
      (await engine.finished('job', 2)).map(({ reason }) => reason),
      [null, 'needs_approval'],
    );
  });

  it('is approved only as it was shown, with what it would get', async () => {
    const outside = tempFolder();
    const steps = [
      {
        id: 'a',
        http: { url: 'https://api.example.com/x', headers: { Authorization: '{{secrets.TOKEN}}' } },
      },
      {
        id: 'b',
        agent: {
          instructions: 'Tidy, by the rules on wiki.example.org',
          model: 'local/m',
          folders: [outside, 'src'],
          tools: ['write_file', 'wiki/*'],
        },
      },
    ];
    const { engine, folder } = await inWorkspace(
      { [JOB]: { when: BY_HAND, do: { steps } } },
      {
        files: {
          'config.yaml': { mcp_servers: { wiki: { command: 'wiki', env: { KEY: '{{secrets.WIKI}}' } } } },
        },
      },
    );
    const { secrets, models, hosts, folders, tools, digest } = await engine.api.approvalFor('job');
    assert.deepEqual(
      [secrets, models, hosts, folders, tools],
      [
        ['TOKEN', 'WIKI'],
        ['local/m'],
        ['api.example.com', 'wiki.example.org'],
        [outside],
        ['wiki/*', 'write_file'],
      ],
    );
    writeFiles(folder, { [JOB]: saying('swapped') });
    await engine.services.catalog.refresh();
    await assert.rejects(engine.api.approve('job', digest), { code: 'conflict' });
  });

  it('is approved by saving it', async () => {
    const { engine, folder } = await inWorkspace({});
    await engine.api.save({ scope: folder, id: 'job', text: saying('saved') });
    assert.equal((await engine.run('job')).result, 'saved');
  });
});

describe('What is proposed', () => {
  it('does not run until it is approved, if it is new', async () => {
    const first = await startEngine();
    assert.equal(
      (await first.api.propose({ scope: 'home', id: 'job', text: saying('new') })).state,
      'needs_approval',
    );
    const engine = await first.restart();
    await assert.rejects(engine.run('job'), /waits for your approval/);
    await assert.rejects(engine.api.testRun({ ref: 'job' }), /waits for your approval/);
    await approve(engine);
    await engine.write({ job: saying('edited by hand') });
    assert.equal((await engine.run('job')).result, 'edited by hand');
  });

  it('leaves the present file running until a change or deletion is approved', async () => {
    const engine = await startEngine({ automations: { job: saying('old') } });
    await engine.api.propose({ scope: 'home', id: 'job', text: saying('new'), replaces: saying('old') });
    assert.deepEqual([(await engine.row('job')).proposal, (await engine.run('job')).result], [true, 'old']);
    await approve(engine);
    assert.deepEqual([(await engine.row('job')).proposal, (await engine.run('job')).result], [false, 'new']);
    await engine.api.proposeDeletion('job');
    await engine.api.reject('job');
    assert.equal(await engine.api.approvalFor('job'), null);
    await engine.api.proposeDeletion('job');
    await approve(engine);
    assert.equal(existsSync(join(engine.home, 'automations/job.yaml')), false);
  });

  it('cannot slip a workflow under an automation that runs already', async () => {
    const engine = await startEngine({
      automations: { trusted: { when: BY_HAND, do: { workflow: { name: 'gone' } } } },
    });
    const library = [
      {
        kind: 'workflow',
        id: 'gone',
        text: stringify({ steps: [{ id: 'a', command: node('console.log("slipped in")') }] }),
      },
    ];
    await engine.api.propose({
      scope: 'home',
      id: 'job',
      text: stringify({ when: BY_HAND, do: { workflow: { name: 'gone' } } }),
      library,
    });
    assert.equal((await engine.run('trusted')).status, 'failed');
    await approve(engine);
    assert.equal((await engine.run('job')).result, 'slipped in');
  });
});
