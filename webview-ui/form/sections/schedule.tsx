import type { JSX } from 'preact';
import { readTime, readWeekdays } from '../../../src/schema/calendar-words.ts';
import type { JsonObject } from '../../../src/schema/json.ts';
import { DAY } from '../../../src/schema/units.ts';
import { capitalised } from '../../../src/schema/words.ts';
import { wallClock } from '../../../src/schema/zoned-time.ts';
import { useForm, useKindSwitch } from '../draft/context.ts';
import { keyAmong, listFrom, type Path } from '../draft/paths.ts';
import { choicesOf, Flags, including, Picker } from '../fields/choice.tsx';
import { commas } from '../fields/codecs.ts';
import { Columns } from '../fields/layout.tsx';
import { Text } from '../fields/text.tsx';

const PATH = ['when', 'schedule'];
const DAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];
const OWN_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
const ZONES = ['UTC', ...Intl.supportedValuesOf('timeZone')].map((name) => ({ name }));

const RHYTHMS = {
  hourly: 'Every hour',
  daily: 'Every day',
  weekly: 'On days of the week',
  monthly: 'Every month',
  yearly: 'Every year',
  every: 'At an interval',
  once: 'Once',
  cron: 'By a cron expression',
};
type Rhythm = keyof typeof RHYTHMS;

function freshSchedule(rhythm: Rhythm, at: string): JsonObject {
  const tomorrow = wallClock(Date.now() + DAY, undefined).date;
  return {
    hourly: { repeat: 'hourly', at: 0 },
    daily: { repeat: 'daily', at },
    weekly: { repeat: 'weekly', on: DAYS.slice(0, 5), at },
    monthly: { repeat: 'monthly', on: 1, at },
    yearly: { repeat: 'yearly', on: tomorrow.slice(5), at },
    every: { every: '1h' },
    once: { once: `${tomorrow} ${at}` },
    cron: { cron: '0 8 * * 1-5' },
  }[rhythm];
}

function Weekdays(): JSX.Element {
  const path = [...PATH, 'on'];
  const written = listFrom(commas.read(listFrom(useForm().get(path)).join(','))).map(String);
  const chosen = written.flatMap((days) => readWeekdays(days) ?? days);
  const options = DAYS.map((value) => ({ value, label: capitalised(value.slice(0, 3)) }));
  return <Flags path={path} label="Days" options={options} chosen={chosen} />;
}

export function Interval(props: { path: Path; label?: string; fallback?: string }): JSX.Element {
  return (
    <Text
      path={props.path}
      label={props.label ?? 'Every'}
      required={!props.fallback}
      placeholder={props.fallback}
      hint="Such as 30s, 15m, 1h 30m or 2d."
    />
  );
}

export function Cron({ path }: { path: Path }): JSX.Element {
  return <Text path={path} label="Cron expression" required code hint="Minute, hour, day, month, weekday." />;
}

export function TimeZone({ path }: { path: Path }): JSX.Element {
  return (
    <Text path={path} label="Time zone" placeholder={`This computer's (${OWN_ZONE})`} suggestions={ZONES} />
  );
}

export function Schedule(): JSX.Element {
  const { get } = useForm();
  const at = [...PATH, 'at'];
  const on = [...PATH, 'on'];
  const rhythm = keyAmong(get(PATH), ['every', 'once', 'cron']) ?? String(get([...PATH, 'repeat']) ?? '');
  const switchTo = useKindSwitch(PATH, rhythm);
  const change = (next: string): void => {
    const time = (rhythm !== 'hourly' && readTime(String(get(at)))) || '08:00';
    const timezone = get([...PATH, 'timezone']);
    switchTo(next, { ...freshSchedule(next as Rhythm, time), ...(timezone ? { timezone } : {}) });
  };
  return (
    <>
      <Columns>
        <Picker
          label="Repeat"
          value={rhythm}
          options={including(choicesOf(RHYTHMS), rhythm)}
          onChange={change}
        />
        {rhythm === 'hourly' && <Text path={at} label="Minutes past the hour" placeholder="0" />}
        {rhythm === 'monthly' && <Text path={on} label="Day" codec={commas} hint="1 to 31, or last." />}
        {rhythm === 'yearly' && (
          <Text path={on} label="Date" codec={commas} hint="Month and day, as in 12-31." />
        )}
        {['daily', 'weekly', 'monthly', 'yearly'].includes(rhythm) && (
          <Text path={at} label="Time" placeholder="08:00" />
        )}
        {rhythm === 'every' && <Interval path={[...PATH, 'every']} />}
        {rhythm === 'once' && (
          <Text path={[...PATH, 'once']} label="Date and time" required hint="As in 2030-12-31 18:30." />
        )}
        {rhythm === 'cron' && <Cron path={[...PATH, 'cron']} />}
      </Columns>
      {rhythm === 'weekly' && <Weekdays />}
    </>
  );
}
