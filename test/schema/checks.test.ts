import assert from 'node:assert/strict';
import { stringify } from 'yaml';
import { readDefinition } from '../../src/schema/files/read.ts';
import { checked, problemLines } from '../support/definitions.ts';

const when = { webhook: {} };
const SECRET = '{{secrets.KEY}}';
const echo = (id, value) => ({ id, command: ['echo', value] });

function refuses(kind, base, cases) {
  for (const [name, [settings, expected]] of Object.entries(cases)) {
    it(`refuses ${name}`, () =>
      assert.match(
        problemLines(readDefinition(kind, stringify({ ...base, ...settings })).problems),
        expected,
      ));
  }
}

describe("an automation's checks", () => {
  refuses(
    'automation',
    { when },
    {
      "another trigger's value": [
        { do: { ask: { prompt: '{{feed.title}}' } } },
        /^do.ask.prompt: There is no value "feed.title"/,
      ],
      'a misspelt value': [{ save: { path: '{{webhook.bdy}}' } }, /Did you mean "webhook.body"/],
      'file.path without per_file': [
        { when: { folder: { path: '.' } }, do: { stdin: '{{file.path}}' } },
        /no value/,
      ],
      "an event's value after a batch": [
        { batch: { every: '1h' }, do: { ask: { prompt: '{{webhook.body}}' } } },
        /no value.*batch/,
      ],
      'a glob for a subfolder that is not watched': [
        { when: { folder: { path: '.', include: ['**/*.md', 'src/*.ts'] } } },
        /^when.folder.include.1: .*recursive: true/,
      ],
      'a whole path as a glob': [{ when: { folder: { path: '~/a', exclude: '~/a/b' } } }, /starts inside/],
      'a script for another shell': [
        { do: { shell: '#!/usr/bin/env bash\n[[ a ]]' } },
        /whatever its #! line/,
      ],
      'a pattern between slashes': [
        { only_when: { value: 'text', matches: '/error/i' } },
        /without the slashes/,
      ],
      'a secret in a prompt': [{ do: { ask: { prompt: SECRET } } }, /can't go in a prompt/],
      'all secrets in instructions': [
        { do: { agent: { instructions: '{{secrets}}' } } },
        /can't go in a prompt/,
      ],
      'a secret in arguments': [{ do: { command: `curl ${SECRET}` } }, /only through env/],
      'a secret on standard input': [{ do: { command: 'cat', stdin: SECRET } }, /only through env/],
      'a secret in inputs': [
        { do: { workflow: { name: 'w', inputs: { a: [SECRET] } } } },
        /^do.workflow.inputs.a.0: A secret/,
      ],
      'a secret in a path': [{ save: { path: SECRET } }, /A secret/],
      'a secret in a condition': [
        { only_when: { value: 'secrets.KEY', exists: true } },
        /can't test a secret/,
      ],
      'a value in a script': [{ do: { shell: 'echo {{text}}' } }, /takes no values.*env/],
      "a value in a condition's script": [
        { only_when: { not: { shell: '{{text}}' } } },
        /^only_when.0.not.shell/,
      ],
      'a pipe in a command': [{ do: { command: 'ls | wc' } }, /"shell"/],
      'a value that chooses the task': [{ do: { task: '{{text}}' } }, /written out/],
      'a value in a run pattern': [
        { do: { agent: { instructions: 'x', tools: [{ run: '{{text}}' }] } } },
        /written out/,
      ],
      'a value in hosts': [{ do: { hosts: '{{text}}' } }, /written out/],
      'a value in a trigger': [{ when: { feed: { url: 'https://a/{{date}}' } } }, /Only \{\{secrets/],
      'a URL without a scheme': [{ when: { page: { url: 'example.com' } } }, /https:\/\//],
      'settings with no action': [{ do: { cwd: '.' } }, /has no action/],
      'two bodies': [{ do: { http: { url: 'http://a', json: 1, body: 'x' } } }, /not both/],
      'two tests in one condition': [{ only_when: { value: 'text', above: 1, below: 2 } }, /one test/],
      'a condition with no test': [{ only_when: { value: 'text' } }, /needs one of contains/],
      'a broken pattern': [{ only_when: { value: 'text', matches: '(' } }, /not a regular expression/],
      'a broken span': [{ only_when: { between: '9:00' } }, /09:00-17:00/],
      'an unknown tool': [
        { do: { agent: { instructions: 'x', tools: ['writefile'] } } },
        /Did you mean "write_file"/,
      ],
      'a model with acp': [{ do: { agent: { instructions: 'x', acp: 'codex', model: 'a/b' } } }, /own model/],
      'Stripe without its secret': [{ when: { webhook: { provider: 'stripe' } } }, /needs "secret"/],
      'SNS without a topic': [{ when: { webhook: { provider: 'sns' } } }, /topic_arn/],
      "another provider's setting": [
        { when: { webhook: { provider: 'github', verify_token: 'A' } } },
        /does not go with/,
      ],
      'a secret in place of its name, without repeating it': [
        { when: { webhook: { secret: 'whsec_abc' } } },
        /^(?!.*whsec).*secret's name/,
      ],
      'a queue key that is no value': [
        { queue: { keep: 'latest', key: 'webhook.body.id' } },
        /needs a value/,
      ],
      'an unknown currency': [{ notify: { below: 5, currency: 'shells' } }, /not a currency/],
    },
  );

  it('takes patterns in either syntax', () => {
    const conditions = ['[\\u{1F600}-\\u{1F64F}]', 'a\\-b{'].map((matches) => ({ value: 'text', matches }));
    assert.deepEqual(checked({ when, only_when: conditions }).only_when, conditions);
  });

  it('lets secrets into env, requests and trigger headers', () => {
    const http = { url: `https://a/${SECRET}`, headers: { Authorization: SECRET }, json: { key: SECRET } };
    const automation = checked({
      when: { feed: { url: SECRET, headers: { Authorization: `Bearer ${SECRET}` } } },
      batch: { every: '1d' },
      only_when: [{ value: 'feed.item', exists: true }],
      do: { command: 'docker ps --format {{.Names}} {{batch.count}}', env: { KEY: SECRET } },
      notify_via: { http: { ...http, url: 'https://a/{{notice.title}}' } },
    });
    assert.equal(automation.do.env.KEY, SECRET);
  });
});

describe("a workflow's checks", () => {
  refuses(
    'workflow',
    { inputs: { name: {} } },
    {
      'an unknown input': [{ steps: [echo('a', '{{inputs.nam}}')] }, /Did you mean "inputs.name"/],
      'a later step': [
        { steps: [echo('a', '{{steps.b.result}}'), echo('b', 'x')] },
        /^steps.0.command.1: There is no value "steps.b.result" here. There are inputs/,
      ],
      'item outside for_each': [{ steps: [echo('a', '{{item}}')] }, /no value "item"/],
      "a trigger's value": [{ steps: [echo('a', '{{webhook.body}}')] }, /no value/],
      'one id twice': [{ steps: [echo('a', 'x'), echo('a', 'y')] }, /^steps.1.id: Two steps/],
      'an id with a dot': [{ steps: [echo('a.b', 'x')] }, /only letters/],
      'text to loop over': [{ steps: [{ ...echo('a', 'x'), for_each: 'inputs.name' }] }, /takes a list/],
      'a secret as output': [{ steps: [echo('a', 'x')], output: SECRET }, /^output: A secret/],
      'a default of another type': [
        { inputs: { n: { type: 'integer', default: 1.5 } }, steps: [echo('a', 'x')] },
        /its type/,
      ],
    },
  );

  it('lets steps read inputs, earlier steps and their item', () => {
    const steps = [
      echo('a', '{{inputs.name}}'),
      { ...echo('b', '{{item.title}}'), for_each: '{{steps.a.result.items}}' },
    ];
    assert.equal(
      checked({ inputs: { name: {} }, steps, output: '{{steps.b.status}}' }, 'workflow').steps.length,
      2,
    );
  });
});

describe("config.yaml's checks", () => {
  refuses(
    'config',
    {},
    {
      'a key in place of its name': [
        { providers: { a: { url: 'http://a', key: 'sk-abc' } } },
        /secret's name/,
      ],
      "a secret in a server's arguments": [{ mcp_servers: { a: { command: `x ${SECRET}` } } }, /can't hold/],
      'a public URL with a query': [{ webhooks: { public_url: 'https://a/?b' } }, /query/],
    },
  );
});
