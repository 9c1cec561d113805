import assert from 'node:assert/strict';
import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { stringify } from 'yaml';
import { nextSlots } from '../../../src/schema/slots.ts';
import { render } from '../../../src/schema/template.ts';
import { notesOf, outcomes, startImporter } from './support.ts';

const entry = (name, source, more = {}) => ({ name, source, instructions: 'Look', ...more });
const FEED = { kind: 'rss', url: 'http://127.0.0.1:9/feed' };

describe('Importing from Osaurus', () => {
  it('carries over each frequency, source and older section', async () => {
    const at = (frequency, value) => ({
      kind: 'schedule',
      frequency,
      frequency_value: value,
      frequency_time_of_day: '07:05',
    });
    const cases = {
      once: [at('once', '2999-03-01T10:00:00Z'), { schedule: { once: '2999-03-01T10:00:00Z' } }],
      minutes: [at('every_n_minutes', 90), { schedule: { every: '1h 30m' } }],
      hourly: [at('hourly'), { schedule: { repeat: 'hourly' } }],
      daily: [at('daily'), { schedule: { repeat: 'daily', at: '07:05' } }],
      weekly: [at('weekly', 'Tue'), { schedule: { repeat: 'weekly', on: 'Tue', at: '07:05' } }],
      monthly: [at('monthly', 28), { schedule: { repeat: 'monthly', on: '28', at: '07:05' } }],
      yearly: [at('yearly', '12-31'), { schedule: { repeat: 'yearly', on: '12-31', at: '07:05' } }],
      cron: [at('cron', '0 8 * * 1'), { schedule: { cron: '0 8 * * 1' } }],
      hook: [
        {
          kind: 'webhook',
          verification: 'hmac_sha256',
          signature_header: 'X-Sig',
          max_body_bytes: 2048,
          rate_limit_per_minute: 5,
        },
        {
          webhook: {
            provider: 'generic',
            verification: 'hmac_sha256',
            signature_header: 'X-Sig',
            max_body: '2048B',
            rate_limit: 5,
          },
        },
      ],
      page: [
        { kind: 'webhook', provider: 'facebook' },
        { webhook: { provider: 'meta', secret: 'PAGE_APP_SECRET' } },
      ],
      rss: [
        { ...FEED, poll_interval_seconds: 300, max_items_per_tick: 3 },
        { feed: { url: FEED.url, every: '5m', max_items: 3 } },
      ],
      sse: [
        { ...FEED, kind: 'sse', event_names: ['a'], heartbeat_timeout_seconds: 0 },
        { stream: { url: FEED.url, events: ['a'] } },
      ],
      failed: [
        { kind: 'run_failed', workflows: ['Nightly Build'] },
        { run_failed: { workflows: ['nightly-build'] } },
      ],
      app: [
        { kind: 'app', reasons: ['app_launched', 'automation_updated'] },
        { app: { events: ['started', 'changed'] } },
      ],
    };
    const home = await startImporter({ files: { 'agents/tidy.md': '---\nname: The Tidier\n---\nTidy.' } });
    const text = stringify({
      automations: Object.entries(cases).map(([name, [source]]) => entry(name, source)),
      events: [entry('Early', FEED)],
      schedules: [
        {
          name: 'Old',
          agent: 'Gone',
          instructions: 'Hi',
          enabled: false,
          frequency: 'hourly',
          frequency_value: 15,
        },
      ],
      watchers: [
        {
          name: 'Watch',
          agent: 'the tidier',
          instructions: 'Sort',
          path: '~/in',
          recursive: true,
          responsiveness: 'patient',
        },
      ],
    });
    const report = await home.bring('osaurus.yaml', text);
    assert.deepEqual(
      report.items.filter(({ outcome }) => outcome !== 'add'),
      [],
    );
    for (const [id, [, when]] of Object.entries(cases)) assert.deepEqual(home.settings(id).when, when);
    assert.deepEqual(home.settings('watch'), {
      name: 'Watch',
      when: { folder: { path: '~/in', recursive: true, settle: 'patient' } },
      do: { agent: { name: 'tidy', instructions: 'Sort' } },
    });
    assert.equal(home.settings('old').enabled, false);
    assert.match(notesOf(report, 'old'), /no agent gone/);
    assert.match(notesOf(report, 'page'), /PAGE_APP_SECRET is not set/);
    assert.deepEqual(new Set((await home.api.list()).map(({ state }) => state)), new Set(['needs_approval']));
    assert.deepEqual(new Set(Object.values(outcomes(await home.bring('-', text)))), new Set(['same']));
  });

  it('carries over filters and delivery, and names what it cannot', async () => {
    const home = await startImporter({
      automations: { mine: { name: 'TAKEN', when: { schedule: { every: '1d' } } } },
    });
    const automations = [
      entry(
        'Full',
        { kind: 'webhook', provider: 'github', sample_body: '{}' },
        {
          instructions: 'Say {{secrets.KEY}} and \\{{',
          filter: { keywords_any: ['a'], conditions: { 'issue.state': 'open' } },
          delivery: {
            mode: 'serial',
            allow_overlapping_runs: true,
            max_queued: 5,
            missed_fire: 'run_catchup',
          },
          fresh_session: false,
        },
      ),
      entry('Mail', { kind: 'email' }),
      entry('Senders', FEED, { filter: { senders: ['me'] } }),
      entry('Past', { kind: 'schedule', frequency: 'once', frequency_value: '2020-01-01T00:00:00Z' }),
      entry('Maybe', FEED, { enabled: 'perhaps' }),
      entry('Flow', FEED, { workflow: 'Sum Up', input: '{"n": 1}', instructions: undefined }),
      entry('Taken', FEED),
    ];
    const report = await home.bring('o.yaml', stringify({ automations, agents: [{ name: 'x' }] }));
    assert.deepEqual(outcomes(report), {
      full: 'add',
      mail: 'failed',
      senders: 'add',
      past: 'add',
      maybe: 'failed',
      flow: 'add',
      mine: 'clash',
    });
    const full = home.settings('full');
    assert.equal(render(full.do.ask.prompt, {}), automations[0].instructions);
    assert.deepEqual(full.only_when, [
      { value: 'text', contains_any: ['a'] },
      { value: 'webhook.body.issue.state', equals: 'open' },
    ]);
    assert.deepEqual([full.queue, full.thread], [{ overlap: true, max_waiting: 5, missed: 'all' }, 'keep']);
    assert.match(notesOf(report, 'full'), /Not carried over: source.sample_body/);
    assert.deepEqual([home.settings('senders').enabled, home.settings('past').enabled], [false, false]);
    assert.deepEqual(home.settings('flow').do, { workflow: { name: 'sum-up', inputs: { n: 1 } } });
    assert.match(notesOf(report, 'flow'), /"sum-up" is missing/);
    assert.match(report.notes[0], /section "agents"/);
  });

  it('knows an entry again, however its name and its time are spelled', async () => {
    const home = await startImporter();
    const file = (name, time) =>
      stringify({
        automations: [entry(name, { kind: 'schedule', frequency: 'once', frequency_value: time })],
      });
    await home.bring('o.yaml', file('Caf\u00e9 run', '2999-03-04T09:30:00Z'));
    const again = await home.bring('o.yaml', file('Cafe\u0301\u00a0run', '2999-03-04T15:00:00+0530'));
    assert.deepEqual(outcomes(again), { 'caf\u00e9-run': 'same' });
  });

  it('moves credentials into the vault, never over another secret, and not in a dry run', async () => {
    const home = await startImporter();
    const { secrets } = home.services;
    secrets.set('NEWS_AUTHORIZATION', 'mine');
    const text = stringify({
      automations: [
        entry('News', { ...FEED, headers: { Authorization: 'Bearer a{{b}}', Accept: 'text/xml' } }),
      ],
    });
    await home.bring('o.yaml', text, { dryRun: true });
    assert.equal(secrets.list().length, 1);
    assert.deepEqual((await home.bring('o.yaml', text)).items[0].secrets, ['NEWS_AUTHORIZATION_2']);
    assert.deepEqual(home.settings('news').when.feed.headers, {
      Authorization: 'Bearer {{secrets.NEWS_AUTHORIZATION_2}}',
      Accept: 'text/xml',
    });
    assert.deepEqual(
      [await secrets.read('NEWS_AUTHORIZATION'), await secrets.read('NEWS_AUTHORIZATION_2')],
      ['mine', 'a{{b}}'],
    );
    assert.deepEqual(outcomes(await home.bring('o.yaml', text)), { news: 'same' });
    assert.deepEqual(outcomes(await home.bring('o.yaml', text.replace('a{{b}}', 'other'))), {
      news: 'clash',
    });
    assert.equal(secrets.list().length, 2);
  });
});

describe('Importing from OpenClicky and VS Code', () => {
  it("reads both of OpenClicky's layouts, and leaves out the app's own entry", async () => {
    const home = await startImporter();
    const automations = [
      {
        id: '1',
        name: 'Brief',
        prompt: 'Sum up',
        enabled: false,
        schedule: { kind: 'cron', value: '0 8 * * MON-FRI' },
        lastRun: 5,
      },
      { id: '2', name: 'brief', prompt: 'Other', enabled: true, schedule: { kind: 'interval', value: 3600 } },
      { id: '3', name: 'App skill discovery', prompt: 'x', schedule: { kind: 'interval', value: 60 } },
      { id: '4', name: 'Bad', prompt: 'x', schedule: { kind: 'cron', value: '61 * * * *' } },
    ];
    const report = await home.bring(
      'automations.json',
      JSON.stringify({ schemaVersion: 1, automations }, null, '\t'),
    );
    assert.deepEqual(outcomes(report), { brief: 'add', 'brief-2': 'add', bad: 'failed' });
    assert.deepEqual(home.settings('brief'), {
      name: 'Brief',
      enabled: false,
      when: { schedule: { cron: '0 8 * * MON-FRI' } },
      do: { agent: { instructions: 'Sum up' } },
    });
    assert.deepEqual(home.settings('brief-2').when, { schedule: { every: '1h' } });
    assert.deepEqual(outcomes(await home.bring('-', JSON.stringify(automations))), {
      brief: 'same',
      'brief-2': 'same',
      bad: 'failed',
    });
  });

  it('reads an .automation.md, also as Windows saves it', async () => {
    const home = await startImporter();
    const file = (name, schedule) =>
      `---\nversion: 1\nid: x\nname: ${name}\nschedule: ${schedule}\n---\n\nLook.\n\n---\nThen say.\n`;
    const text = file('Triage', '{ kind: cron, expression: "0 9 * * 1", timeZone: local }');
    await home.bring('t.automation.md', `\uFEFF${text.replaceAll('\n', '\r\n')}`);
    assert.deepEqual(home.settings('triage'), {
      name: 'Triage',
      when: { schedule: { cron: '0 9 * * 1' } },
      do: { agent: { instructions: 'Look.\n\n---\nThen say.' } },
    });
    assert.deepEqual(outcomes(await home.bring('-', text)), { triage: 'same' });
    await home.bring('m.automation.md', file('Hand', '{ kind: manual }'));
    assert.equal(home.settings('hand').enabled, false);
  });

  it('says why a file cannot be read at all', async () => {
    const home = await startImporter();
    for (const [name, text, cause] of [
      ['a.yaml', ' \n', /it is empty/],
      [
        'a.json',
        '{\n"automations": [\n// mine\n{"a": 1}]}',
        /line 3: it is not valid JSON: Unexpected token '\/'$/,
      ],
      ['a.json', '{\n"automations": [{"a": 1,}]}', /line 2: it is not valid JSON/],
      ['a.yaml', 'automations:\n\t- name: x', /line 2: .*tab/],
      ['a.md', '---\nname: x\n', /no closing/],
      ['notes.txt', 'Buy milk', /holds no automations/],
      ['a.yaml', 'unprompted: 2\n', /newer/],
    ])
      await assert.rejects(home.bring(name, text), cause);
  });
});

describe('Importing a crontab', () => {
  it('keeps times, zones, variables and comments, and knows a job that moved', async () => {
    const home = await startImporter();
    const text =
      '# m h dom mon dow command\nMAILTO=me\n@reboot start\nCRON_TZ=UTC\nAPI_TOKEN = "a b"\n# Odd Mondays\n0 0 */2 * MON odd\nSHELL=/bin/bash\n@midnight\t/opt/backup.sh -p x\n# 0 0 * * * off\n0 0 * * broken\n';
    const { items } = await home.bring('-', text);
    assert.deepEqual(
      items.map(({ name, outcome }) => `${name} ${outcome}`),
      ['start add', 'odd add', 'backup.sh add', 'Line 11 failed'],
    );
    const [start, odd, backup] = items.slice(0, 3).map(({ id }) => home.settings(id));
    assert.deepEqual([start.when, start.do.env], [{ app: { events: 'started' } }, undefined]);
    assert.match(items[0].notes.join(), /MAILTO/);
    assert.equal(odd.description, 'Odd Mondays');
    assert.deepEqual(nextSlots(odd.when.schedule, Date.UTC(2024, 0, 2), 0, 2), [
      Date.UTC(2024, 0, 15),
      Date.UTC(2024, 0, 29),
    ]);
    assert.equal(await home.services.secrets.read(items[1].secrets[0]), 'a b');
    assert.deepEqual(
      [backup.when.schedule, backup.do.command],
      [{ cron: '@daily', timezone: 'UTC' }, ['/bin/bash', '-c', '/opt/backup.sh -p x']],
    );
    assert.deepEqual(outcomes(await home.bring('crontab', '@daily start')), { [items[0].id]: 'clash' });
    const [system] = (await home.bring('crontab', '17 * * * * root run-parts /etc/cron.hourly')).items;
    assert.equal(home.settings(system.id).do.shell, 'set +e\nrun-parts /etc/cron.hourly\n');
  });

  it('tells a system crontab by its place, whatever its users are called', async () => {
    const home = await startImporter();
    const [{ id }] = (await home.bring('/etc/cron.d/db', '-0 3 * * * postgres vacuumdb --all')).items;
    const { when, do: action } = home.settings(id);
    assert.deepEqual([when.schedule.cron, action.shell], ['0 3 * * *', 'set +e\nvacuumdb --all\n']);
  });

  it('keeps a password that its jobs share as one secret', async () => {
    const home = await startImporter();
    const text = 'PGPASSWORD=first\n@daily one\n@daily two\nPGPASSWORD=second\n@daily three';
    assert.deepEqual(
      (await home.bring('crontab', text)).items.map(({ secrets }) => secrets),
      [['CRON_PGPASSWORD'], ['CRON_PGPASSWORD'], ['CRON_PGPASSWORD_2']],
    );
    assert.deepEqual(Object.values(outcomes(await home.bring('crontab', text))), ['same', 'same', 'same']);
  });

  it('takes no sixth time field, or option of cron, for the start of a command', async () => {
    const home = await startImporter();
    const { items } = await home.bring('crontab', '0 0 4 * * * backup\n0 4 * * * -n backup');
    assert.deepEqual(
      items.map(({ outcome, notes }) => `${outcome}: ${notes}`),
      ['failed: It has more than five time fields', "failed: Cron's option -n has no match here. Remove it"],
    );
  });

  it('runs a command as cron would', async function () {
    if (process.platform === 'win32') this.skip();
    const home = await startImporter();
    const line = `0 0 1 1 * false; pwd -P; echo "$WORD" '{{text}} 5\\%'; cat%one {{date}}%two`;
    const [{ id }] = (await home.bring('crontab', `WORD='{{time}} $HOME'\n${line}\n`)).items;
    await home.approve(id);
    const { result } = await home.run(id);
    assert.equal(result, `${realpathSync(homedir())}\n{{time}} $HOME {{text}} 5%\none {{date}}\ntwo`);
  });
});
