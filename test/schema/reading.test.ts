import assert from 'node:assert/strict';
import { locate, readDefinition } from '../../src/schema/files/read.ts';
import { checked } from '../support/definitions.ts';

const HOOK = 'when:\n  webhook:\n';

describe('a file as people type it', () => {
  const clean = `name: Price
enabled: false
when:
  webhook: { provider: github, rate_limit: 30, max_body: 1MB }
only_when:
  - { value: webhook.body.price, below: 500 }
do:
  workflow: { name: check }
notify: on_change
limits: { timeout: 1h 15m }
`;
  const forms = {
    'a byte order mark': `\uFEFF${clean}`,
    CRLF: clean.replaceAll('\n', '\r\n'),
    'document markers': `---\n${clean}---\n`,
    'keys in another case': clean
      .replace('only_when', 'onlyWhen')
      .replace('name', 'Name')
      .replace('rate_limit', 'RATE-LIMIT'),
    'choices in another case': clean.replace('github', 'GitHub').replace('on_change', 'On Change'),
    'no for false': clean.replace('false', 'No'),
    'off for false': clean.replace('false', '"off"'),
    'numbers in quotes': clean.replace('30', '"30"').replace('500', "'500'"),
    'a workflow by name alone': clean.replace('{ name: check }', 'check'),
    'one condition without a list': clean.replace('  - {', '  {'),
    "braces around a condition's value": clean.replace('webhook.body.price', '"{{ webhook.body.price }}"'),
    'units in words': clean.replace('1h 15m', '1 hour and 15 min').replace('1MB', '1024 KiB'),
    'a merge key': clean.replace('provider: github', '<<: { provider: github, rate_limit: 1 }'),
    'an empty section': `${clean}queue:\n  # overlap: true\n`,
  };
  for (const [name, text] of Object.entries(forms))
    it(`reads the same with ${name}`, () => assert.deepEqual(checked(text), checked(clean)));

  it('takes a trigger with nothing after it', () =>
    assert.equal(checked(HOOK).when.webhook.provider, 'generic'));

  it('keeps text that YAML would turn into something else', () => {
    const { do: action } = checked(
      `${HOOK}do:\n  cwd: ~\n  command: [x, 1.10, 007, 1e3, True, null, 0x1F]\n  env: { ID: 12345678901234567890, ON: yes }`,
    );
    assert.deepEqual(action, {
      cwd: '~',
      command: ['x', '1.10', '007', '1e3', 'True', 'null', '0x1F'],
      env: { ID: '12345678901234567890', ON: 'yes' },
    });
  });

  it('keeps numbers in JSON, and versions in inputs', () => {
    const { json } = checked(
      `${HOOK}do: { http: { url: "http://a", json: [19.90, 007, 12345678901234567890, .inf, no] } }`,
    ).do.http;
    assert.deepEqual(json, [19.9, '007', '12345678901234567890', '.inf', 'no']);
    const { inputs } = checked(`${HOOK}do: { workflow: { name: w, inputs: { python: 3.10, count: 3 } } }`).do
      .workflow;
    assert.deepEqual(inputs, { python: '3.10', count: 3 });
  });

  it("gives an input's default its type", () => {
    const text =
      'inputs: { a: { type: number, default: 1.50 }, b: { default: 5 } }\nsteps: [{ id: s, wait: 1s }]';
    const { a, b } = checked(text, 'workflow').inputs;
    assert.deepEqual([a.default, b.default], [1.5, '5']);
  });

  it('takes an empty config.yaml', () => assert.equal(checked('# nothing\n', 'config').webhooks.port, 7433));
});

describe('a file with a fault', () => {
  const aliases = Array.from({ length: 9 }, (_, level) => `&a${level + 1} [${`*a${level}, `.repeat(9)}]`);
  const faults = [
    ['', '1:1', /is empty/],
    ['name: x', '1:1', /needs "when"/],
    ['when:\n  folder:\n', '2:3', /"folder" needs "path"/],
    [`${HOOK}do:`, '3:1', /"do" has no value/],
    [`${HOOK}do:\n  comand: x`, '4:3', /Did you mean "command"/],
    [`${HOOK}do:\n  run: x`, '4:3', /Did you mean "command"/],
    [`${HOOK}command: x`, '3:1', /belongs under do/],
    [`${HOOK}do:\n  notify: never`, '4:3', /belongs at the top level/],
    [`${HOOK}do:\n  ask:\n    prompt: {{text}}`, '5:13', /unquoted \{\{.*in quotes/],
    [`${HOOK}do:\n  ask: { prompt: Hi {{text}} }`, '4:21', /unquoted \{\{/],
    [`${HOOK}do:\n  ask: { prompt: Hi, you }`, '4:22', /a comma ends the value/],
    [`${HOOK}name: Note: this`, '3:7', /second ": "/],
    [`${HOOK}name: #1`, '3:1', /starts with # must be put in quotes/],
    [`${HOOK}do:\n\tcommand: x`, '4:1', /tab/],
    [`${HOOK}do:\n  command: "ab`, '4:14', /closing " is missing.*cut short/],
    [`${HOOK}do: { cwd: "C:\\temp" }`, '3:12', /single quotes/],
    [`${HOOK}\u00a0\u00a0provider: github`, '3:1', /no-break space/],
    [`name:\u00a0x\n${HOOK}`, '1:1', /no-break space/],
    [`\`\`\`yaml\n${HOOK}\`\`\``, '1:1', /code fence/],
    [`${HOOK}When: x`, '3:1', /given twice.*line 1/],
    [`${HOOK}---\n${HOOK}`, '3:1', /second document/],
    [`${HOOK}<<<<<<< HEAD\nname: a\n=======\nname: b\n>>>>>>> main\n`, '3:1', /merge conflict/],
    ['when:\n  folder:\n    path: x\n    include: *.pdf', '4:14', /starts with \* must be put in quotes/],
    [`${HOOK}notify: alwys`, '3:9', /Did you mean "always"/],
    [`${HOOK}notify:\n  below: 1,299`, '4:10', /must be a number, not "1,299"/],
    [`${HOOK}enabled: maybe`, '3:10', /true or false/],
    [`${HOOK}limits: { timeout: 5 }`, '3:20', /not a duration/],
    [`${HOOK}limits: { steps: 0 }`, '3:18', /1 or more/],
    [`${HOOK}do: { command: a, shell: b }`, '3:1', /only one/],
    [`\uFEFFwhen:\r\n  webhook:\r\n    rate_limit: x\r\n`, '3:17', /must be a number/],
    [`[${'1,'.repeat(100_000)}]`, undefined, /more than 200,000/],
    ['['.repeat(500_000), '1:67', /nested more than 64/],
    [`${HOOK}do: { http: { url: "http://a", json: &a [*a] } }`, '3:42', /nested more than 64/],
    [
      `${HOOK}do: { http: { url: "http://a", json: [&a0 ${'x'.repeat(999)}, ${aliases}] } }`,
      undefined,
      /aliases/,
    ],
  ];
  for (const [text, place, message] of faults) {
    it(`says ${message.source} for ${JSON.stringify(text.replace(HOOK, '').slice(0, 40))}`, () => {
      const [problem] = readDefinition('automation', text).problems;
      assert.match(problem.message, message);
      if (place) assert.equal(`${problem.line}:${problem.column}`, place);
    });
  }

  it('places a finding at its value, or at the nearest key that is there', () => {
    const text = `${HOOK}Do:\n  steps:\n    - id: a\n      workflow: gone\n`;
    const paths = [['do', 'steps', 0, 'workflow', 'name'], ['do', 'absent'], []];
    const problems = locate(
      text,
      paths.map((path) => ({ message: 'x', path })),
    );
    assert.deepEqual(
      problems.map(({ line, column, endColumn }) => [line, column, endColumn]),
      [
        [6, 17, 21],
        [3, 1, 3],
        [1, 1, 6],
      ],
    );
  });
});

describe('an agent file', () => {
  it('has optional front matter', () => {
    assert.deepEqual(
      checked(
        '\uFEFF---\r\nModel: a/b\r\ntools: write_file, fetch\r\n---\r\nBe brief.\r\n---\r\nReally.',
        'agent',
      ),
      {
        model: 'a/b',
        tools: ['write_file', 'fetch'],
        instructions: 'Be brief.\n---\nReally.',
      },
    );
    assert.deepEqual(checked('One\n\n---\n\nTwo\n---\n', 'agent'), {
      instructions: 'One\n\n---\n\nTwo\n---',
    });
  });

  it('has its faults on the right lines', () => {
    const linesOf = (text) => readDefinition('agent', text).problems.map(({ line }) => line);
    assert.deepEqual(linesOf('---\nname: a\ntools: [writ_file]\n---\nHi'), [3]);
    assert.deepEqual(linesOf('---\nname: a\n'), [1]);
    assert.deepEqual(linesOf('---\n---\nHi\nUse {{secrets.KEY}}'), [4]);
  });

  it("reads the editor's own keys, models and tools, and grants no terminal", () => {
    const head =
      "model: ['Claude Sonnet 4.5 (copilot)', GPT-5]\ntools: ['web/fetch', 'edit/editFiles', 'runCommands', 'github/*']\nhandoffs: [{ label: Go }]";
    assert.deepEqual(checked(`---\n${head}\n---\nPlan.`, 'editorAgent'), {
      model: 'editor/Claude Sonnet 4.5',
      tools: ['fetch', 'write_file', 'edit_file'],
      instructions: 'Plan.',
    });
  });
});
