import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse, stringify } from 'yaml';
import { readImport } from '../../../src/engine/transfer/read.ts';
import { writeExport } from '../../../src/engine/transfer/formats/unprompted.ts';
import { BY_HAND } from '../../support/engine.ts';
import { tempFolder } from '../../support/folders.ts';
import { runCli } from '../../support/processes.ts';
import { notesOf, outcomes, startImporter } from './support.ts';

const WHEN = 'when: { schedule: { once: 2999-01-01 } }\n';
const FILES = {
  'automations/report.yaml': `---\n# Why it exists\nname: "Report: weekly"   # shown in the tree\n\n${WHEN}do:\n  workflow: gather\n# The end\n\n`,
  'automations/007.yaml': `enabled: false\n${WHEN}do:\n  env: &shared { CODE: 007 }\n  shell: |\n    # not a comment\n    echo one\n\n    echo two\n`,
  'automations/json.yaml': '{\n  "when": { "schedule": { "every": "1d" } }\n}\n',
  'workflows/gather.yaml': '# Two levels\nsteps:\n  - { id: a, workflow: inner }\n',
  'workflows/inner.yaml': 'steps:\n  - id: b\n    agent: { name: writer, instructions: Write }\n',
  'agents/writer.md': '---\nname: Writer # its label\n---\n\n# Style\n\n  Be brief.  \n',
};

describe('An export', () => {
  it('reads as plain YAML, and comes back byte for byte, paused and waiting for approval', async () => {
    const from = await startImporter({
      files: { ...FILES, 'workflows/unused.yaml': 'steps: [{ id: a, wait: 1s }]' },
    });
    await from.services.automations.setPaused(['home:json'], true);
    const text = await from.api.export([]);
    const { automations, workflows } = parse(text);
    assert.deepEqual(automations.report.do, { workflow: 'gather' });
    assert.deepEqual(Object.keys(workflows), ['gather', 'inner']);

    const to = await startImporter();
    const planned = await to.bring('all.yaml', text, { dryRun: true });
    assert.deepEqual(readdirSync(join(to.home, 'automations')), []);
    assert.deepEqual(await to.bring('all.yaml', text), planned);
    for (const [path, content] of Object.entries(FILES)) assert.equal(to.text(path), content);
    assert.equal((await to.row('report')).state, 'needs_approval');
    for (const id of ['json', '007']) await to.approve(id);
    assert.deepEqual([(await to.row('json')).state, (await to.row('007')).state], ['paused', 'disabled']);
    for (const home of [from, to])
      assert.deepEqual(
        new Set(Object.values(outcomes(await home.bring('all.yaml', text)))),
        new Set(['same']),
      );
  });

  it('lists automations by id, whenever each was made', async () => {
    const home = await startImporter({ files: { 'automations/b.yaml': WHEN } });
    await home.write({ a: WHEN });
    assert.match(await home.api.export([]), /^ {2}a:[^]*^ {2}b:/m);
  });

  it('keeps any text, wherever it stands', () => {
    const pieces = fc.constantFrom(
      'a',
      ' ',
      '\n',
      '#',
      ':',
      '---',
      '...',
      '\t',
      '"',
      '|',
      '%YAML',
      'é',
      '- ',
    );
    const words = fc.array(pieces, { maxLength: 12 }).map((some) => some.join(''));
    fc.assert(
      fc.property(words, words, (prompt, agent) => {
        const files = [
          { kind: 'automation', id: 'a', text: stringify({ when: BY_HAND, do: { ask: { prompt } } }) },
          { kind: 'automation', id: 'broken', text: `when: [${prompt}` },
          { kind: 'agent', id: 'true', text: `x${agent}` },
        ];
        const { entries } = readImport('x.yaml', writeExport(files, []), undefined);
        assert.deepEqual(
          entries.map(({ kind, id, text }) => ({ kind, id, text })),
          files,
        );
      }),
      { seed: 6, numRuns: 200 },
    );
  });

  it('holds no secret, webhook token or credential that was typed in', async () => {
    const home = await startImporter({
      env: { UNPROMPTED_SECRET_STORED: 'stored-value-1' },
      automations: {
        hook: { enabled: false, when: { webhook: {} } },
        broken: 'when: {\n  headers:\n    X-Api-Key: hush-broken\n',
        feed: `enabled: false\nwhen:\n  feed:\n    url: [http://me:hush-login@127.0.0.1:9/a?page=2&api_key=hush-query]\n    Headers:\n      Authorization: Bearer hush-bearer # kept\n      Accept: text/xml\n      X-Other: stored-value-1\n`,
      },
    });
    const { url } = await home.row('hook');
    await home.write({
      post: `# was stored-value-1\n${WHEN}description: &key hush-alias\ndo:\n  steps:\n    - id: a\n      http: { url: "${url}", method: POST, headers: { X-Token: *key }, json: { password: hush-json, max_tokens: 5 } }\n    - id: b\n      env: { PGPASSWORD: hush-env, SSH_KEY: ~/.ssh/id_ed25519 }\n      shell: |\n        curl -H "Authorization: Bearer hush-script" -u me:hush-curl "$URL"\n`,
    });
    const text = await home.api.export([]);
    assert.doesNotMatch(text, /hush|stored-value/);
    assert.ok(!text.includes(url.split('/').at(-1)));
    for (const kept of [
      '"Bearer {{secrets.FEED_AUTHORIZATION}}" # kept',
      'text/xml',
      'page=2',
      '{{secrets.STORED}}',
      'max_tokens: 5',
      '~/.ssh/id_ed25519',
    ])
      assert.ok(text.includes(kept), kept);
    const again = outcomes(await home.bring('x.yaml', text));
    assert.deepEqual([again.feed, again.broken], ['same', 'same']);
    assert.match(
      notesOf(await (await startImporter()).bring('x.yaml', text), 'feed'),
      /FEED_AUTHORIZATION is not set/,
    );
  });

  const exported = async (action) => {
    const home = await startImporter({ automations: { a: `${WHEN}do:\n  ${action}\n` } });
    return parse(await home.api.export([])).automations.a.do;
  };
  const script = (lines) => `shell: |\n${lines.map((line) => `    ${line}`).join('\n')}`;

  it('leaves out the whole of a labelled password in a script, however short or odd', async () => {
    const cases = [
      ['export PGPASSWORD=@; psql', 'correcthorse'],
      ['DB_PASS=@ ./dump', 'p4ss!w#rd'],
      ["PASSWORD='@'", 'Abcdefgh12345!$up er'],
      ['SSHPASS="@" sshpass -e ssh host', 'hunter2'],
      ['STRIPE_KEY=@', 'abcdefghijk1234567'],
      ['api_key = "@"', String.raw`abcd\"ef`],
      ['tool --password=@ -v', 'hunter'],
      ['tool --api-key @ -v', 'hunter2'],
      ['tool --token "@"', 'hunter2'],
      ['# password: @', 'Abcdefgh12345!tail'],
    ];
    const { shell } = await exported(script(cases.map(([line, value]) => line.replace('@', () => value))));
    assert.deepEqual(
      shell.trimEnd().split('\n'),
      cases.map(([line]) => line.replace('@', 'SECRET_LEFT_OUT')),
    );
  });

  it('leaves a password out of a quoted script, and of a command written as a list', async () => {
    const out = 'SECRET_LEFT_OUT';
    for (const [action, expected] of [
      [String.raw`shell: "PASSWORD=\"hush\" ./a"`, { shell: `PASSWORD="${out}" ./a` }],
      [String.raw`shell: "curl -u \"me:hush\" -s"`, { shell: `curl -u "me:${out}" -s` }],
      ["shell: 'PASSWORD=''hush'' ./a'", { shell: `PASSWORD='${out}' ./a` }],
      ['command: [curl, -u, "me:hush", -s]', { command: ['curl', '-u', `me:${out}`, '-s'] }],
      ['command: [curl, -u, me:hush]', { command: ['curl', '-u', `me:${out}`] }],
      ['command:\n    - curl\n    - --user\n    - me:hush', { command: ['curl', '--user', `me:${out}`] }],
      ['command: [a, --token, hush1, PASSWORD=hush]', { command: ['a', '--token', out, `PASSWORD=${out}`] }],
    ])
      assert.deepEqual(await exported(action), expected);
  });

  it('knows a variable as a credential when its name goes on', async () => {
    const { env } = await exported(
      'command: a\n  env: { TOKEN_2: hush, PASSWORD_PROD: hunter2, SECRET_KEY_BASE: 0a1b2c3d4e, SSHPASS: hush }',
    );
    for (const [name, value] of Object.entries(env)) assert.equal(value, `{{secrets.A_${name}}}`);
  });

  it('keeps the code in a script that only handles a credential', async () => {
    const lines = [
      'TOKEN=$(cat token.txt) PASSWORD="$1" SECRET="a-${B}" API_KEY=`pass show a` USE_TOKEN=true',
      'CREDENTIALS=creds.json TOKEN=~/token TOKEN_FILE=token1.txt SECRET_NAME=prod-db-1 MAX_TOKENS=4096',
      'login(token=args.token, password=password)',
      'url = "?token=" + token + "&a=1"; other = "?token="+token+"&a=1"',
      'token = os.environ["TOKEN"]; if token == "none": pass',
      'tool --token "$TOKEN" --password-stdin --secret id=npm1 # the --token option',
      'psql --password reports; curl "$URL"',
      'docker run -u 1000:1000 app',
    ];
    assert.equal((await exported(script(lines))).shell, `${lines.join('\n')}\n`);
  });

  it('changes nothing that only looks like a credential', async () => {
    const text = `enabled: false\nwhen: { webhook: { provider: stripe, secret: STRIPE_SIGNING_2 } }\ndo:\n  env: { TOKEN_FILE: /run/token1234567, FORMAT: json-lines-pretty }\n  http:\n    url: http://127.0.0.1:9/a?key=PROJ-1234567&q={{text}}\n    headers: { X-Country-Code: DE, Idempotency-Key: "{{webhook.id}}", X-Token: "{{secrets.T}}" }\n`;
    const [from, to] = [await startImporter({ automations: { pay: text } }), await startImporter()];
    await to.bring('x.yaml', await from.api.export([]));
    assert.equal(to.text('automations/pay.yaml'), text);
  });

  it('is imported with a note where the agent whose secrets it uses is missing', async () => {
    const from = await startImporter({
      automations: { a: `${WHEN}do: { command: a, run_as: bot }\n` },
      files: { 'agents/bot.md': 'Deploy.\n' },
    });
    const report = await (await startImporter()).bring('x.yaml', await from.api.export([]));
    assert.match(notesOf(report, 'a'), /names the agent "bot", which is missing/);
  });

  it('stops where an automation would come to follow a namesake from another scope', async () => {
    const folder = tempFolder({
      '.vscode/automations/a.yaml': WHEN,
      '.vscode/automations/b.yaml': 'when: { after: { automation: a } }\n',
    });
    const from = await startImporter({ automations: { a: WHEN } });
    await from.openWindow({ folders: [folder] });
    await assert.rejects(from.api.export([]), /b\.yaml follows .*a\.yaml, whose id/);
    assert.deepEqual(Object.keys(parse(await from.api.export([`${folder}:a`, 'b'])).automations), ['a', 'b']);
  });

  it("turns an editor's agent into ours, and keeps two automations of one id apart", async () => {
    const folder = tempFolder({
      '.vscode/automations/a.yaml': `${WHEN}do: { agent: { name: plan, instructions: Go } }\n`,
      '.github/agents/plan.agent.md': '---\ntools: [search]\nhandoffs: []\n---\nPlan.\n',
    });
    const from = await startImporter({ automations: { a: WHEN } });
    await from.openWindow({ folders: [folder] });
    const report = await (await startImporter()).bring('x.yaml', await from.api.export([]));
    assert.deepEqual(outcomes(report), { a: 'add', 'a-2': 'add', plan: 'add' });
  });
});

describe('Importing over what is there', () => {
  const changed = () =>
    `automations:\n  a:\n    name: New\n    ${WHEN}    do: { workflow: w }\n  b:\n    ${WHEN}    do: { workflow: w }\n  bad:\n    ${WHEN}    notfy: never\nworkflows:\n  w:\n    steps: [{ id: new, wait: 2s }]\n`;
  const files = {
    'automations/a.yaml': `${WHEN}do: { workflow: w }\n`,
    'workflows/w.yaml': 'steps: [{ id: old, wait: 1s }]\n',
  };

  it('leaves what clashes, and adds the rest', async () => {
    const home = await startImporter({ files });
    const report = await home.bring('x.yaml', changed());
    assert.deepEqual(outcomes(report), { a: 'clash', b: 'add', bad: 'failed', w: 'clash' });
    assert.match(notesOf(report, 'bad'), /^line 11: Unknown key "notfy"/);
    assert.match(notesOf(report, 'b'), /workflow w that is here/);
    for (const [path, content] of Object.entries(files)) assert.equal(home.text(path), content);
    assert.equal((await home.row('a')).proposal, false);
  });

  it('overwrites when asked, but only once that is approved', async () => {
    const home = await startImporter({ files });
    const report = await home.bring('x.yaml', changed(), { overwrite: true });
    assert.deepEqual(outcomes(report), { a: 'overwrite', b: 'add', bad: 'failed', w: 'overwrite' });
    for (const [path, content] of Object.entries(files)) assert.equal(home.text(path), content);
    assert.deepEqual(outcomes(await home.bring('x.yaml', changed(), { overwrite: true })), {
      a: 'same',
      b: 'same',
      bad: 'failed',
      w: 'same',
    });
    for (const id of ['a', 'b']) await home.approve(id);
    assert.equal(home.settings('a').name, 'New');
    assert.match(home.text('workflows/w.yaml'), /id: new/);
  });

  it('refuses an id that is a path, and follows an alias into another entry', async () => {
    const home = await startImporter();
    const report = await home.bring(
      'x.yaml',
      'automations:\n  ../out:\n    when: &w { schedule: { every: 1d } }\n  in:\n    when: *w\n',
    );
    assert.deepEqual(outcomes(report), { '../out': 'failed', in: 'add' });
    assert.deepEqual(home.settings('in').when, { schedule: { every: '1d' } });
  });

  it('fails only the entry whose place is unreadable or whose id is too long, and stores no empty secret', async () => {
    const home = await startImporter({ files: { 'automations/old.yaml': Buffer.from('name: é', 'latin1') } });
    const long = '語'.repeat(100);
    const when = { feed: { url: 'http://127.0.0.1:9/feed', headers: { Authorization: 'Bearer ' } } };
    const text = JSON.stringify({ automations: { old: { when }, [long]: { when }, good: { when } } });
    const report = await home.bring('x.json', text, { overwrite: true });
    assert.deepEqual(outcomes(report), { old: 'failed', [long]: 'failed', good: 'add' });
    assert.match(notesOf(report, 'old'), /not saved as UTF-8/);
    assert.deepEqual(await home.api.listSecrets(), []);
  });

  it('works through the built command line, also for one automation file', async () => {
    const [from, to] = [tempFolder(FILES), tempFolder()];
    const { stdout: input } = await runCli(from, ['export', 'report']);
    const first = await runCli(to, ['import', '-', '--json'], { input });
    assert.deepEqual(outcomes(JSON.parse(first.stdout)), {
      report: 'add',
      gather: 'add',
      inner: 'add',
      writer: 'add',
    });
    const second = await runCli(to, ['import', join(from, 'automations/report.yaml')]);
    assert.match(second.stdout, /there already automation report/);
  });
});
