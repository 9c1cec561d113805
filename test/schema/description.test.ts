import assert from 'node:assert/strict';
import { readDescription } from '../../src/schema/describe/description.ts';
import { checked } from '../support/definitions.ts';

/** A Wednesday noon, on this machine's clock. */
const now = new Date(2027, 0, 6, 12).getTime();
const workflows = [{ reference: 'home:morning-brief', name: 'Morning brief' }];
const read = (description, locale = 'en') => readDescription(description, { now, locale, workflows });
const WORKDAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday'];
const friday = (at) => ({ repeat: 'weekly', on: 'friday', at });
const daily = (at) => ({ repeat: 'daily', at });

describe('a description, read without a model', () => {
  const schedules = [
    ['every Friday', friday('08:00')],
    ['once tomorrow at 9:00 AM', { once: '2027-01-07 09:00' }],
    ['weekdays at 18:30', { repeat: 'weekly', on: WORKDAYS, at: '18:30' }],
    ['every evening at 7', daily('19:00')],
    ['at 4pm every Friday', friday('16:00')],
    ['every day at 8 in the evening', daily('20:00')],
    ['every night at 12', daily('00:00')],
    ['every evening at 12', daily('00:00')],
    ['every day at 9am Asia/Kolkata', { ...daily('09:00'), timezone: 'Asia/Kolkata' }],
    ['every Friday at noon', friday('12:00')],
    ['week days at 18:30', { repeat: 'weekly', on: WORKDAYS, at: '18:30' }],
    ['mon, wed, fri at 9am', { repeat: 'weekly', on: ['monday', 'wednesday', 'friday'], at: '09:00' }],
    ['every Wed/Fri at 4pm', { repeat: 'weekly', on: ['wednesday', 'friday'], at: '16:00' }],
    ['at the end of every month', { repeat: 'monthly', on: 'last', at: '08:00' }],
    ['every 1h 30m', { every: '1h 30m' }],
    ['in 20 minutes', { once: '2027-01-06 12:20' }],
    ['on Friday at 5pm', { once: '2027-01-08 17:00' }],
    ['on Mondays and Thursdays at 9am and 5pm', { cron: '0 9,17 * * 1,4' }],
    [
      'every mon-fri at 7am Paris time',
      { repeat: 'weekly', on: WORKDAYS, at: '07:00', timezone: 'Europe/Paris' },
    ],
    ['on the last day of the month at 17:00', { repeat: 'monthly', on: 'last', at: '17:00' }],
    ['every year on March 3 at 9:00', { repeat: 'yearly', on: '03-03', at: '09:00' }],
    ['on 3/4 at 5pm', { once: '2027-04-03 17:00' }, 'en-GB'],
    ['jeden Freitag um 18:30 Uhr', friday('18:30'), 'de'],
    ['morgen um 9 Uhr', { once: '2027-01-07 09:00' }, 'de'],
    ['jeden Morgen um 7 Uhr', daily('07:00'), 'de'],
    ['every Friday at 5pm', friday('17:00'), 'de'],
    ['tous les vendredis à 18h30', friday('18:30'), 'fr'],
    ['cada mañana a las 9', daily('09:00'), 'es'],
    ['cada lunes a las 9 y a las 17', { cron: '0 9,17 * * 1' }, 'es'],
    ['jeden Freitag Abend um 8 Uhr', friday('20:00'), 'de'],
    ['toda sexta-feira às 18:30', friday('18:30'), 'pt-br'],
    ['каждую пятницу в 18:30', friday('18:30'), 'ru'],
    ['毎週金曜日の１８時３０分', friday('18:30'), 'ja'],
    ['毎週金曜日朝9時', friday('09:00'), 'ja'],
    ['毎週金曜日の晩8時', friday('20:00'), 'ja'],
    ['6時間ごとに', { every: '6h' }, 'ja'],
    ['每周五下午6点', friday('18:00'), 'zh-cn'],
  ];
  for (const [description, schedule, locale] of schedules) {
    it(`reads "${description}"`, () => {
      const { settings, isComplete } = read(description, locale);
      assert.deepEqual([settings.when, settings.do, isComplete], [{ schedule }, undefined, true]);
      checked(settings);
    });
  }

  const limits = [
    ['below 500 €', { below: 500, currency: 'EUR' }],
    ['above $1,299.99', { above: 1299.99, currency: 'USD' }],
    ['below 1.299,99 €', { below: 1299.99, currency: 'EUR' }],
    ['below 5万円', { below: 50_000, currency: 'JPY' }],
  ];
  for (const [limit, notify] of limits) {
    it(`watches a price ${limit}`, () => {
      const { settings, isComplete } = read(`every morning at 8:00 AM, tell me if the price is ${limit}`);
      const action = { agent: { instructions: 'Find the price' } };
      assert.deepEqual(settings, {
        name: `Price ${limit}`,
        when: { schedule: daily('08:00') },
        do: action,
        notify,
      });
      assert.ok(isComplete);
    });
  }

  it('finds a limit among words that only look like a denial', () => {
    const { notify } = read('daily, tell me if No 5 by Chanel is below 100 € (with shipping)').settings;
    assert.deepEqual(notify, { below: 100, currency: 'EUR' });
  });

  it('watches stock', () => {
    const { settings, isComplete } = read('every six hours, and notify only when it is back in stock');
    assert.deepEqual(
      [settings.name, settings.when.schedule, settings.notify, isComplete],
      ['Back in stock', { every: '6h' }, 'available', true],
    );
  });

  it('watches a folder, and hands the file to the task', () => {
    const folder = { path: '~/Downloads', include: ['*.pdf'], events: ['added'], per_file: true };
    assert.deepEqual(read('when a PDF lands in Downloads').settings.when, { folder });
    assert.deepEqual(read('when a PDF lands in Downloads, summarise it').settings.do, {
      ask: { prompt: 'Summarise it', attach: '{{file.path}}' },
    });
  });

  it('understands an address with no scheme, and says how', () => {
    const page = { url: 'https://example.com/prices' };
    for (const description of ['watch example.com/prices', 'tell me when example.com/prices changes']) {
      const { settings, assumed, isComplete } = read(description);
      assert.deepEqual([settings.when, isComplete], [{ page }, true]);
      assert.equal(assumed[0], '"example.com/prices" is the address https://example.com/prices');
    }
    const tasks = {
      'check shop.example.se/kettle?size=2.': 'Check https://shop.example.se/kettle?size=2',
      'summarise news.example.com': 'Summarise https://news.example.com',
      'check localhost:3000/health': 'Check http://localhost:3000/health',
      'tell me if the price on example.de/1 is below 5 €': 'Find the price on https://example.de/1',
    };
    for (const [task, instructions] of Object.entries(tasks))
      assert.deepEqual(read(`every hour, ${task}`).settings.do, { agent: { instructions } });
  });

  it('takes no file, mail address or command for an address', () => {
    const prompt = 'Compare README.md, src/a.io/b, Node.js/Deno and me@example.com';
    assert.deepEqual(read(`every hour, ${prompt}`).settings.do, { ask: { prompt } });
    const command = 'docker pull ghcr.io/a/b';
    assert.deepEqual(read(`every hour run ${command}`).settings.do, { command });
  });

  it('keeps a folder with a space whole, and looks for an amount in its file', () => {
    for (const path of ['~/My Files/Inbox', '~/My Files', '~/Inbox', 'Google Drive']) {
      const { when, do: action } = read(
        `when a PDF lands in ${path}, tell me if the total is above 9 €`,
      ).settings;
      assert.deepEqual(
        [when.folder.path, action.ask],
        [path, { prompt: 'Find the total', attach: '{{file.path}}' }],
      );
    }
  });

  it('reads a day of the month that the task follows', () => {
    const { when, do: action } = read('every month on the 15th list my bills').settings;
    assert.deepEqual([when.schedule.on, action.ask.prompt], ['15', 'List my bills']);
  });

  it('finds an installed workflow or a command', () => {
    assert.deepEqual(read('run the morning brief every weekday at 8').settings.do, {
      workflow: { name: 'home:morning-brief' },
    });
    const { settings } = read('every night run `backup --daily at 5pm` and tell me');
    assert.deepEqual(
      [settings.when.schedule, settings.do, settings.notify],
      [daily('22:00'), { command: 'backup --daily at 5pm' }, 'always'],
    );
  });

  it('leaves times and amounts that belong to the task in it', () => {
    for (const task of [
      'List my meetings for tomorrow at 3pm',
      'Summarise the daily news of the last 7 days',
      'List files over 100 MB',
      'List events between 14:00 and 17:00',
      'Convert the logs to UTC',
      'Summarise what happened since 6pm',
      'Summarise weekday traffic',
      'List invoices due in 3 business days',
      'Check why the job silently drops rows',
      "Summarise the news but don't tell me about sport",
      'Tell me about laptops under $500',
      'Tell me the result of the match',
    ]) {
      const { settings } = read(`every Friday, ${task}`);
      assert.deepEqual(
        [settings.when.schedule, settings.do.ask.prompt, settings.notify ?? settings.only_when],
        [friday('08:00'), task, undefined],
      );
    }
  });

  it('says what it filled in', () => {
    assert.match(read('every Friday').assumed[0], /^08:00/);
    assert.match(read('every day at 5').assumed[0], /05:00, in the morning/);
    assert.match(read('every Friday at midnight').assumed[0], /start of that day/);
    assert.match(read('every day remind me of the meeting at 3pm').assumed[0], /"at 3pm" is when it runs/);
    assert.match(read('every day list what is open on weekends').assumed[0], /"on weekends" is when it runs/);
    assert.match(read('jeden Tag finde Flüge unter 500 €', 'de').assumed[0], /only when the amount is below/);
  });

  it('leaves a part of the day that only starts a word to the task', () => {
    assert.equal(read('毎週月曜日朝刊を要約', 'ja').settings.do.ask.prompt, '朝刊を要約');
  });

  it('keeps a command as it was typed', () => {
    for (const command of ['git add .', 'rsync -a notes ..', 'rsync -a notes nas:', './backup.sh'])
      assert.deepEqual(read(`every hour, ${command}`).settings.do, { command });
    assert.deepEqual(read('every hour, run npm test.').settings.do, { command: 'npm test' });
    assert.equal(read('run npm test every hour somehow').settings.do.command, undefined);
  });

  it('keeps quiet, unless a rule says when not to', () => {
    const rules = {
      'run npm test quietly': 'never',
      "run npm test, don't tell me anything": 'never',
      'run npm test quietly and tell me if it fails': 'on_failure',
      'run npm test and tell me every time it fails': 'on_failure',
    };
    for (const [rest, rule] of Object.entries(rules)) {
      const { settings, isComplete } = read(`every hour ${rest}`);
      assert.deepEqual(
        [settings.do, settings.notify, isComplete],
        [{ command: 'npm test' }, rule, true],
        rest,
      );
    }
  });

  it('says what it could not read in the display language', () => {
    assert.deepEqual(read('tous les jours à 8h du soir', 'fr').notUnderstood, ['du soir']);
    assert.deepEqual(read('cada lunes a las 8 y media', 'es').notUnderstood, ['y media']);
    assert.equal(read('jeden zweiten Montag um 9 Uhr', 'de').settings.when, undefined);
    assert.equal(read('jeden Tag, wenn es nicht unter 500 € ist', 'de').settings.notify, undefined);
  });

  const unclear = {
    'every other Friday': /every other Friday/,
    'every day except Sundays at 9am': /except Sundays/,
    'every day at half past 8': /half past 8/,
    'every day at 9am Pacific time': /Pacific time/,
    "every day don't tell me if it is above 500 €": /if it is above 500 €/,
    'every hour and a half': /and a half/,
    'first Monday of every month': /first Monday/,
    'every month on the 1st and 15th': /15th/,
    'when I commit to main, run npm test': /to main/,
    'every 15 minutes on weekdays': /on weekdays/,
    'every hour at :15': /:15/,
    'every day at 25:00': /25:00/,
    'every day at 9am EST': /EST/,
    'every hour 9am-5pm': /9am-5pm/,
    'every day at 9am Pacific': /Pacific/,
    'every morning and evening': /evening/,
    'every day in March at 9am': /in March/,
    'every day this week at 9am': /this week/,
    'run npm test every hour overnight': /overnight/,
    'every hour tell me if it is in stock and under $500': /under \$500/,
    'every hour tell me if it changes by more than 5%': /by more than 5%/,
    'summarise what happened since 6pm': /When it should run/,
    'yesterday at 9am': /has passed/,
    'when my boss writes, reply': /when my boss writes/,
    'every day, tell me if the price is below 1.299 €': /could mean 1299 or 1.299/,
    "summarise yesterday's commits": /When it should run/,
  };
  for (const [description, listed] of Object.entries(unclear))
    it(`lists what it can't use of "${description}"`, () =>
      assert.match(read(description).notUnderstood.join('\n'), listed));

  it('does not turn days to leave out into the days to run', () => {
    for (const but of ['not on weekends', 'skip weekends']) {
      const { settings, notUnderstood } = read(`every day at 9am, ${but} check the news`);
      assert.deepEqual(
        [settings.when.schedule, settings.do.ask.prompt, notUnderstood],
        [daily('09:00'), 'Check the news', [but]],
      );
    }
  });

  it('makes no limit of an amount that is not one', () => {
    for (const rest of [
      'the price is not below 500 €',
      'the price drops by more than 10%',
      'the price drops more than 50 €',
      "it doesn't go below 500 €",
      'the price is below 50 cents',
      'it goes below €500 or above €900',
      'the price is no more than 500 €',
      'the price drops 10% below 500 €',
      'a PR is over 3 days old',
    ]) {
      const { settings, notUnderstood } = read(`every day tell me if ${rest}`);
      assert.deepEqual([settings.notify, notUnderstood[0].includes(rest)], [undefined, true], rest);
    }
  });

  it('refuses an empty or endless description', () => {
    assert.throws(() => read(' '), /Say what/);
    assert.throws(() => read('a'.repeat(4001)), /4000 characters/);
  });
});
