import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { schedule as schema } from '../../src/schema/files/schedule.ts';
import { describeSchedule } from '../../src/schema/schedule-words.ts';
import { dueSlots, nextSlots } from '../../src/schema/slots.ts';
import { DAY, HOUR, MINUTE } from '../../src/schema/units.ts';
import { SHARED_DATA } from '../support/folders.ts';

const slotsOf = (given, after, count) =>
  nextSlots(schema.parse(given), Date.parse(after), 0, count).map((slot) =>
    new Date(slot).toISOString().replace('.000', ''),
  );

describe('Slots', () => {
  it('match every public cron case', function () {
    const file = join(SHARED_DATA, 'cron-cases.json');
    if (!existsSync(file)) {
      console.log(`Skipped: ${file} is absent`);
      return this.skip();
    }
    for (const { pattern, zone, after, next, why } of JSON.parse(readFileSync(file, 'utf8'))) {
      assert.deepEqual(slotsOf({ cron: pattern, timezone: zone }, after, next.length), next, why);
    }
  });

  const cases = [
    [{ repeat: 'hourly', at: '5' }, 'every hour at :05 (UTC)', '2027-01-01T00:05:00Z'],
    [{ repeat: 'daily' }, 'every day at 08:00 (UTC)', '2027-01-01T08:00:00Z'],
    [{ repeat: 'daily', at: '6:30 PM' }, 'every day at 18:30 (UTC)', '2027-01-01T18:30:00Z'],
    [{ repeat: 'daily', at: '12am' }, 'every day at 00:00 (UTC)', '2027-01-02T00:00:00Z'],
    [
      { repeat: 'weekly', on: 'Weekdays', at: '18:30' },
      'every weekday at 18:30 (UTC)',
      '2027-01-01T18:30:00Z',
    ],
    [
      { repeat: 'weekly', on: ['TUE', 'thurs'] },
      'every Tuesday and Thursday at 08:00 (UTC)',
      '2027-01-05T08:00:00Z',
    ],
    [
      { repeat: 'weekly', on: 'sat-mon' },
      'every Saturday, Sunday and Monday at 08:00 (UTC)',
      '2027-01-02T08:00:00Z',
    ],
    [
      { repeat: 'monthly', on: 'last' },
      'on the last day of every month at 08:00 (UTC)',
      '2027-01-31T08:00:00Z',
    ],
    [{ repeat: 'monthly', on: '2nd' }, 'on the 2nd of every month at 08:00 (UTC)', '2027-01-02T08:00:00Z'],
    [{ repeat: 'yearly', on: '02-29' }, 'every year on 29 February at 08:00 (UTC)', '2028-02-29T08:00:00Z'],
    [{ repeat: 'yearly', on: 'Dec 24' }, 'every year on 24 December at 08:00 (UTC)', '2027-12-24T08:00:00Z'],
    [{ cron: '0  9 * * MONDAY' }, 'at 09:00, only on Monday (UTC)', '2027-01-04T09:00:00Z'],
    [{ every: '90m' }, 'every 1h 30m', '2027-01-01T01:30:00Z'],
    [
      { once: '2027-03-01T09:00:00+01:00' },
      'once, on 1 March 2027 at 09:00 UTC+01:00',
      '2027-03-01T08:00:00Z',
    ],
  ];
  for (const [given, words, first] of cases) {
    it(`read ${JSON.stringify(given)} as "${words}"`, () => {
      assert.equal(describeSchedule(schema.parse({ ...given, timezone: 'UTC' })), words);
      assert.deepEqual(slotsOf({ ...given, timezone: 'UTC' }, '2027-01-01T00:00:00Z', 1), [first]);
    });
  }

  it('read a date however it is spelled', () => {
    const spellings = [
      '2027-03-14T09:00',
      '2027/3/14 9:00',
      '14.03.2027 09:00',
      '3/14/2027 9:00 AM',
      '14/03/2027 9am',
      'March 14th, 2027 at 9 am',
      '14 Mar 2027, 09:00:00',
      '2027-03-14 08:00 UTC',
    ];
    for (const once of spellings)
      assert.deepEqual(
        slotsOf({ once, timezone: 'Europe/Paris' }, '2027-01-01', 2),
        ['2027-03-14T08:00:00Z'],
        once,
      );
  });

  const refusals = [
    [{ once: '01/02/2027 9:00' }, /one meaning/],
    [{ once: '2027-02-30 9:00' }, /not a date/],
    [{ cron: '* * * * * *' }, /6 fields/],
    [{ cron: '0 0 30 2 *' }, /never comes/],
    [{ cron: '61 * * * *' }, /not a cron pattern/],
    [{ repeat: 'daily', at: '25:00' }, /not a time/],
    [{ repeat: 'weekly', on: 'someday' }, /not a weekday/],
    [{ every: '1h', at: '08:00' }, /only goes with repeat/],
    [{ repeat: 'daily', timezone: 'Mars/Olympus' }, /not a time zone/],
    [{ repeat: 'daily', timezone: 'CST' }, /not a time zone/],
  ];
  for (const [given, message] of refusals) {
    it(`refuse ${JSON.stringify(given)}`, () =>
      assert.match(schema.safeParse(given).error.issues[0].message, message));
  }

  it('that are due are the ones that were promised', () => {
    const schedules = fc.constantFrom(
      { every: 7 * HOUR },
      { cron: '*/20 1-3 * * *', timezone: 'America/New_York' },
      { cron: '30 2 * * *', timezone: 'Europe/Berlin' },
    );
    const property = fc.property(
      schedules,
      fc.integer({ min: 0, max: 365 }),
      fc.nat(4 * DAY),
      (schedule, day, late) => {
        const promised = nextSlots(schedule, Date.UTC(2027, 0, day), 0, 60);
        const due = promised.filter((slot) => slot <= promised[0] + late);
        assert.deepEqual(dueSlots(schedule, promised[0], promised[0] + late, 3), {
          newest: due.slice(-3),
          earlier: Math.max(0, due.length - 3),
          estimated: false,
        });
      },
    );
    fc.assert(property, { seed: 3, numRuns: 30 });
  });

  it('of a very long absence are estimated, and the newest are exact', () => {
    const first = Date.UTC(2027, 0);
    const now = first + 365 * DAY;
    assert.deepEqual(dueSlots({ cron: '* * * * *', timezone: 'UTC' }, first, now, 2), {
      newest: [now - MINUTE, now],
      earlier: 365 * 1440 - 1,
      estimated: true,
    });
  });
});
