import assert from 'node:assert/strict';
import { checkLinks } from '../../src/schema/checks/links.ts';
import { allowsAnyCode } from '../../src/schema/checks/unrestricted.ts';
import { checked, problemLines } from '../support/definitions.ts';

const HOOK = { webhook: {} };
const DAILY = { schedule: { every: '1d' } };
const WAIVER = /allow_untrusted_input: true/;
const runner = (instructions) => ({ instructions, tools: ['run'] });

function findings(automation, { workflows = {}, agents = {}, scope = 'home' } = {}) {
  const shelve = (files, kind) => {
    const byKey = new Map(
      Object.entries(files).map(([id, content]) => [`${scope}:${id}`, checked(content, kind)]),
    );
    return (key) => byKey.get(key);
  };
  return checkLinks(checked({ when: DAILY, ...automation }), scope, {
    workflow: shelve(workflows, 'workflow'),
    agent: shelve(agents, 'agent'),
  });
}
const faults = (...given) => problemLines(findings(...given));

describe('links between files', () => {
  const calls = (name) => ({
    steps: [
      { id: 'one', workflow: name },
      { id: 'two', workflow: name },
    ],
  });
  const greet = {
    inputs: { who: { required: true }, times: { type: 'integer' } },
    steps: [{ id: 'a', wait: '1s' }],
  };
  const callGreet = (inputs) =>
    findings({ do: { workflow: { name: 'greet', inputs } } }, { workflows: { greet } });

  it('names a missing workflow or agent', () => {
    assert.match(faults({ do: { workflow: 'gone' } }), /^do.workflow.name: The workflow "gone" is missing/);
    assert.match(
      faults({ do: { agent: { name: 'gone', instructions: 'x' } } }),
      /The agent "gone" is missing/,
    );
  });

  it('refuses a cycle', () => {
    assert.match(
      faults({ do: { workflow: 'a' } }, { workflows: { a: calls('b'), b: calls('a') } }),
      /cycle: a → b → a/,
    );
  });

  it('follows workflows that fan out without visiting each path', () => {
    const workflows = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`w${n}`, calls(`w${n + 1}`)]));
    assert.equal(
      faults({ do: { workflow: 'w0' } }, { workflows: { ...workflows, w30: { steps: greet.steps } } }),
      '',
    );
  });

  it('shows a required input as not set', () => {
    const [{ message, code, path }] = callGreet({});
    assert.match(message, /^Not set/);
    assert.deepEqual([code, path], ['invalid_input', ['do', 'workflow', 'inputs', 'who']]);
  });

  it('refuses unknown and mistyped inputs, and leaves values to the run', () => {
    assert.match(problemLines(callGreet({ who: 'x', time: 1 })), /Did you mean "times"/);
    assert.match(problemLines(callGreet({ who: 'x', times: 'many' })), /of type integer/);
    assert.deepEqual(callGreet({ who: 7, times: '{{previous.result}}' }), []);
  });

  it('lets a value choose a host only from hosts', () => {
    const request = (url, hosts) => faults({ when: HOOK, do: { http: { url }, hosts } });
    for (const url of ['{{text}}', 'https://{{text}}/a', 'https://a.example{{text}}'])
      assert.match(request(url), /choose the host/);
    for (const url of ['https://a.example/{{text}}', '{{secrets.URL}}/{{text}}'])
      assert.equal(request(url), '');
    assert.equal(request('{{text}}', ['a.example']), '');
  });
});

describe('outside text and an unrestricted agent', () => {
  const triggers = [
    HOOK,
    { feed: { url: 'http://a' } },
    { page: { url: 'http://a' } },
    { stream: { url: 'http://a' } },
    { after: { automation: 'a' } },
    { run_failed: {} },
    { folder: { path: '~/Downloads' } },
  ];
  for (const when of triggers)
    it(`needs consent with ${Object.keys(when)}`, () =>
      assert.match(faults({ when, do: { agent: runner('Go') } }), WAIVER));

  it("needs none with a schedule, or a workspace's own files", () => {
    assert.equal(faults({ do: { agent: runner('On {{date}}: {{previous.result}}') } }), '');
    assert.equal(
      faults({ when: { folder: { path: 'src' } }, do: { agent: runner('Go') } }, { scope: '/project' }),
      '',
    );
  });

  it("counts acp, any host, and an agent file's tools as unrestricted", () => {
    const instructions = '{{text}}';
    const actions = [
      { agent: { instructions, acp: 'codex' } },
      { agent: { instructions }, hosts: '*' },
      { agent: { instructions, name: 'a' } },
    ];
    for (const action of actions)
      assert.match(
        faults({ when: HOOK, do: action }, { agents: { a: '---\ntools: [run]\n---\nHi' } }),
        WAIVER,
      );
    assert.equal(
      faults({ when: HOOK, do: { agent: { instructions, tools: ['write_file', { run: 'git log *' }] } } }),
      '',
    );
  });

  it('counts what an agent can fetch as outside text, also in its result', () => {
    const reader = { id: 'read', agent: { instructions: 'Read https://example.com/news' } };
    for (const action of [
      { agent: runner('Work'), hosts: '*' },
      { agent: { instructions: 'Work', acp: 'codex' }, hosts: '*' },
      { agent: runner('Work'), hosts: 'example.com' },
      { agent: runner('Follow https://example.com/guide') },
      { steps: [reader, { id: 'act', agent: runner('{{steps.read.result}}') }] },
    ])
      assert.match(faults({ do: action }), WAIVER);
    for (const action of [
      { agent: { instructions: 'Work', tools: [{ run: 'git log *' }] }, hosts: '*' },
      { agent: runner('Start the app, and check http://localhost:3000') },
    ])
      assert.equal(faults({ do: action }), '');
  });

  it('takes consent on the automation, beside the action or in the agent', () => {
    const consent = { allow_untrusted_input: true };
    const agent = runner('{{text}}');
    for (const automation of [
      { ...consent, do: { agent } },
      { do: { ...consent, agent } },
      { do: { agent: { ...agent, ...consent } } },
    ])
      assert.equal(faults({ when: HOOK, ...automation }), '');
  });

  it('follows the text through inputs, results, items and outputs', () => {
    const relay = {
      inputs: { a: {} },
      steps: [{ id: 'sum', ask: { prompt: '{{inputs.a}}' } }],
      output: '{{steps.sum.result}}',
    };
    const through = (a) =>
      faults(
        {
          when: HOOK,
          do: {
            steps: [
              { id: 'first', workflow: { name: 'relay', inputs: { a } } },
              { id: 'act', for_each: '{{steps.first.result}}', agent: runner('{{item}}') },
            ],
          },
        },
        { workflows: { relay } },
      );
    assert.match(through('{{webhook.body.title}}'), /^do.steps.1.agent/);
    assert.equal(through('fixed on {{date}}'), '');
  });

  it("counts a request's answer, also when it comes back as the previous result", () => {
    const get = { id: 'get', http: { url: 'http://a' } };
    const steps = (...list) => faults({ do: { steps: list } });
    assert.match(steps(get, { id: 'act', agent: runner('{{steps}}') }), WAIVER);
    assert.match(steps({ id: 'act', agent: runner('{{previous.result}}') }, get), WAIVER);
    assert.equal(steps(get, { id: 'act', agent: runner('{{steps.get.status}}') }), '');
  });

  it("never lets a sender choose an agent's folders", () => {
    const agent = { instructions: 'Go', allow_untrusted_input: true };
    assert.match(faults({ when: HOOK, do: { agent, cwd: '{{webhook.body.path}}' } }), /^do.cwd/);
    assert.match(
      faults({ when: HOOK, do: { agent: { ...agent, folders: '{{text}}' } } }),
      /^do.agent.folders/,
    );
    assert.equal(
      faults({ when: { folder: { path: '~/in', per_file: true } }, do: { agent, cwd: '{{file.path}}' } }),
      '',
    );
  });

  it('tells patterns that allow any code from those that do not', () => {
    const open = [
      '*',
      'git *',
      'sh -c *',
      'python3 *',
      'Node.exe -e *',
      'npx *',
      'npm exec *',
      'npm run *',
      'find . *',
      'curl *',
    ];
    const confined = ['git log *', 'npm test', 'npm run lint *', 'node scripts/a.js *', 'ls *'];
    assert.deepEqual([...open, ...confined].filter(allowsAnyCode), open);
  });
});
