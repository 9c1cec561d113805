import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { DAY, HOUR, MINUTE, SECOND } from '../../../src/schema/units.ts';
import { gate, node, startEngine } from '../../support/engine.ts';
import { fakeTime } from '../../support/fake-clock.ts';
import { until } from '../../support/until.ts';

const START = '2027-01-04T00:00:00.000Z';
const at = (offset) => new Date(Date.parse(START) + offset).toISOString();
const brief = (runs) =>
  runs.map(({ status, reason, count, scheduled_for: slot }) => [reason ?? status, count, slot]);

async function start(schedule, more = {}, from = START) {
  const time = fakeTime(from);
  const engine = await startEngine({ time, automations: { job: { when: { schedule }, ...more } } });
  /** Moves the wall clock, and lets the engine notice and finish what that sets off. */
  async function reach(moment, current = engine) {
    time.jumpTo((typeof moment === 'string' ? Date.parse(moment) : moment) - SECOND);
    await time.pass(SECOND);
    await time.pass(2 * SECOND);
    await until(() => current.engine.idle);
  }
  return { ...engine, time, reach };
}

describe('A schedule', () => {
  for (const [timezone, slot] of [
    ['Europe/Paris', '2027-01-04T15:00:00.000Z'],
    ['Asia/Shanghai', '2027-01-04T08:00:00.000Z'],
    ['Asia/Kathmandu', '2027-01-04T10:15:00.000Z'],
  ]) {
    it(`agrees on 16:00 in ${timezone} in its sentence, its next run and its firing`, async () => {
      const { row, reach, history } = await start({ repeat: 'daily', at: '16:00', timezone });
      const { sentence, next_run: next } = await row('job');
      assert.ok(sentence.includes(`day at 16:00 (${timezone})`), sentence);
      assert.equal(next, slot);
      await reach(slot);
      assert.deepEqual(brief(await history()), [['ran', 1, slot]]);
    });
  }

  for (const [time, from, slots] of [
    ['02:30', '2027-03-13T00:00:00Z', ['2027-03-13T07:30', '2027-03-14T07:00', '2027-03-15T06:30']],
    ['01:30', '2027-11-06T00:00:00Z', ['2027-11-06T05:30', '2027-11-07T05:30', '2027-11-08T06:30']],
  ]) {
    it(`runs ${time} once each day while New York changes its clocks`, async () => {
      const { reach, history } = await start(
        { repeat: 'daily', at: time, timezone: 'America/New_York' },
        {},
        from,
      );
      for (let step = 1; step <= 3 * 48; step++) await reach(Date.parse(from) + step * 30 * MINUTE);
      assert.deepEqual(
        brief(await history()),
        slots.map((slot) => ['ran', 1, `${slot}:00.000Z`]),
      );
    });
  }

  it('runs a quarter-hourly pattern 100 times on a 25-hour day', async () => {
    const midnight = Date.parse('2027-11-07T04:00:00Z');
    const { reach, history } = await start(
      { cron: '*/15 * * * *', timezone: 'America/New_York' },
      {},
      '2027-11-07T03:59:00Z',
    );
    for (let slot = midnight; slot < midnight + 25 * HOUR; slot += 15 * MINUTE) await reach(slot);
    assert.equal(
      new Set((await history()).filter(({ status }) => status === 'ran').map((run) => run.scheduled_for))
        .size,
      100,
    );
  });

  it('runs a slot once when the timer wakes early, and through three restarts', async () => {
    const first = await start({ every: '1m' });
    await first.time.pass(MINUTE - 500);
    first.time.jumpTo(first.time.now() - SECOND);
    await first.time.pass(500);
    assert.deepEqual(await first.history(), []);
    await first.time.pass(SECOND);
    await first.finished('job');
    let engine = first;
    for (let restarts = 0; restarts < 3; restarts++) {
      engine = await engine.restart();
      await first.time.pass(SECOND);
    }
    assert.deepEqual(brief(await engine.history()), [['ran', 1, at(MINUTE)]]);
  });

  it('keeps an interval on its grid, however late each run is', async () => {
    const { reach, history, row } = await start({ every: '1h 30m' });
    for (const slot of [1, 2, 3]) await reach(Date.parse(at(slot * 90 * MINUTE + 40 * SECOND)));
    assert.deepEqual(
      (await history()).map((run) => run.scheduled_for),
      [1, 2, 3].map((slot) => at(slot * 90 * MINUTE)),
    );
    assert.equal((await row('job')).next_run, at(360 * MINUTE));
  });

  for (const schedule of [{ every: '1h' }, { cron: '0 * * * *', timezone: 'UTC' }]) {
    const hours = (from, count) =>
      Array.from({ length: count }, (_, index) => ['ran', 1, at((from + index) * HOUR)]);
    for (const [missed, expected] of Object.entries({
      once: [['missed_skipped', 71, at(71 * HOUR)], ...hours(72, 1)],
      skip: [['missed_skipped', 72, at(72 * HOUR)]],
      all: [['missed_skipped', 48, at(48 * HOUR)], ...hours(49, 24)],
    })) {
      it(`accounts for three days of sleep under "missed: ${missed}" (${Object.keys(schedule)[0]})`, async () => {
        const { reach, history, finished } = await start(schedule, { queue: { missed } });
        await reach(at(3 * DAY + 10 * MINUTE));
        await finished('job', expected.length);
        assert.deepEqual(brief(await history()), expected);
      });
    }
  }

  it('catches up once after a restart', async () => {
    const first = await start({ every: '1h' });
    await first.stop();
    first.time.jumpTo(at(5 * HOUR + 2 * MINUTE));
    const second = await first.restart();
    await first.time.pass(SECOND);
    assert.deepEqual(brief(await second.finished('job', 2)), [
      ['missed_skipped', 4, at(4 * HOUR)],
      ['ran', 1, at(5 * HOUR)],
    ]);
  });

  it('does not run a slot again when the clock is set back', async () => {
    const { reach, history } = await start({ every: '1h' });
    for (const hour of [1, 2, 0.5, 1, 2, 3]) await reach(at(hour * HOUR));
    assert.deepEqual(
      (await history()).map((run) => run.scheduled_for),
      [1, 2, 3].map((hour) => at(hour * HOUR)),
    );
  });

  it('goes on after a clock that was far ahead is put right', async () => {
    const { reach, history } = await start({ every: '1h' });
    for (const hour of [1, 100, 1.5, 2, 3, 99, 100, 101]) await reach(at(hour * HOUR));
    const ran = (await history()).filter(({ status }) => status === 'ran');
    assert.deepEqual(
      ran.map((run) => run.scheduled_for),
      [1, 100, 2, 3, 99, 101].map((hour) => at(hour * HOUR)),
    );
  });

  it('lets one slot wait behind a long run, and no more', async () => {
    const { command, open } = gate();
    const { time, history, finished } = await start({ every: '1m' }, { do: { command } });
    await time.pass(4 * MINUTE + SECOND);
    assert.deepEqual(brief(await history()), [
      ['running', 1, at(MINUTE)],
      ['superseded', 2, at(3 * MINUTE)],
      ['queued', 1, at(4 * MINUTE)],
    ]);
    open();
    assert.deepEqual(
      (await finished('job', 3)).map(({ status }) => status),
      ['ran', 'skipped', 'ran'],
    );
  });

  it('replays nothing on resume, and Run Now leaves it paused', async () => {
    const { api, reach, run, row, history } = await start({ cron: '0 * * * *', timezone: 'UTC' });
    await api.setPaused(['job'], true);
    await reach(at(5 * HOUR + MINUTE));
    assert.equal((await run('job')).scheduled_for, null);
    assert.deepEqual([(await row('job')).state, (await row('job')).next_run], ['paused', null]);
    await api.setPaused(['job'], false);
    assert.equal((await row('job')).next_run, at(6 * HOUR));
    await reach(at(6 * HOUR));
    assert.deepEqual(brief(await history()), [
      ['ran', 1, null],
      ['ran', 1, at(6 * HOUR)],
    ]);
  });

  it('gives Run Now a slot that is due, and otherwise keeps the next slot', async () => {
    const { time, run, row, history } = await start({ every: '1h' });
    await run('job');
    assert.equal((await row('job')).next_run, at(HOUR));
    time.jumpTo(at(HOUR + SECOND));
    await run('job');
    await time.pass(5 * SECOND);
    assert.deepEqual(brief(await history()), [
      ['ran', 1, null],
      ['ran', 1, at(HOUR)],
    ]);
  });

  for (const [how, more] of Object.entries({
    failed: { do: { command: node('process.exit(1)') } },
    skipped: { only_when: [{ computer: 'another-machine' }] },
  })) {
    it(`is over when its one time has ${how}, and leaves no timer`, async () => {
      const { time, reach, history, row } = await start({ once: at(HOUR) }, more);
      const withAlarm = time.timerCount();
      await reach(at(HOUR));
      assert.deepEqual(
        (await history()).map(({ status }) => status),
        [how],
      );
      assert.deepEqual([(await row('job')).state, (await row('job')).next_run], ['finished', null]);
      assert.equal(time.timerCount(), withAlarm - 1);
    });
  }

  it('runs nothing on a restart for six finished one-time automations and a paused one', async () => {
    const time = fakeTime(START);
    const once = Object.fromEntries(
      [1, 2, 3, 4, 5, 6].map((n) => [`once-${n}`, { when: { schedule: { once: at(n * SECOND) } } }]),
    );
    const first = await startEngine({
      time,
      automations: { ...once, paused: { when: { schedule: { every: '1m' } } } },
    });
    await first.api.setPaused(['paused'], true);
    await time.pass(7 * SECOND);
    const before = await first.finished(undefined, 6);
    time.jumpTo(at(DAY));
    const second = await first.restart();
    await second.write({ 'once-1': { ...once['once-1'], name: 'Renamed' } });
    await second.api.setPaused(['once-2'], true);
    await second.api.setPaused(['once-2'], false);
    await time.pass(5 * SECOND);
    assert.deepEqual(await second.history(), before);
  });

  it('has one live trigger, with the newest settings, after twenty edits', async () => {
    const { write, time, history } = await start({ every: '1s' });
    await Promise.all(
      Array.from({ length: 20 }, (_, edit) =>
        sleep(edit).then(() => write({ job: { when: { schedule: { every: `${edit + 1}s` } } } })),
      ),
    );
    await write({ job: { when: { schedule: { every: '20s' } } } });
    await time.pass(41 * SECOND);
    assert.deepEqual(
      (await history()).map((run) => run.scheduled_for),
      [at(20 * SECOND), at(40 * SECOND)],
    );
  });

  it('waits a year on real timers without firing or warning', async () => {
    const warnings = [];
    const note = (warning) => warnings.push(warning.name);
    process.on('warning', note);
    const day = new Date(Date.now() - 2 * DAY).toISOString().slice(5, 10);
    const engine = await startEngine({
      automations: {
        job: { when: { schedule: { repeat: 'yearly', on: day } } },
        tick: { when: { schedule: { every: '1s' } } },
      },
    });
    await engine.finished('tick');
    process.off('warning', note);
    assert.deepEqual([await engine.history('job'), warnings], [[], []]);
  });
});
