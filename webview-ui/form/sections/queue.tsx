import type { JSX } from 'preact';
import { DEFAULT_RETRY, threadOf, timeoutOf } from '../../../src/schema/defaults.ts';
import type { Automation } from '../../../src/schema/files/automation.ts';
import { formatDuration } from '../../../src/schema/units.ts';
import { useForm } from '../draft/context.ts';
import { choicesOf, Flag, Select } from '../fields/choice.tsx';
import { commas, number } from '../fields/codecs.ts';
import { Columns, Fold, Section } from '../fields/layout.tsx';
import { Text } from '../fields/text.tsx';

const MISSED = { once: 'Catch up once', skip: 'Skip them', all: 'Run each of them' };
const KEEP = { '': 'Keep them all', latest: 'Keep only the latest' };
const THREADS = { new: 'A new thread for each run', keep: 'One thread for all runs' };

export function Queue(): JSX.Element {
  const { get, eventNames } = useForm();
  const defaults = { when: get(['when']) ?? {}, do: get(['do']), limits: {} } as unknown as Automation;
  const keyed = get(['queue', 'keep']) ?? get(['queue', 'key']);
  return (
    <Section path={['queue']} title="Queue" icon="layers">
      <Fold name="queue" title="Waiting, retries and limits">
        <Columns>
          <Select
            path={['queue', 'missed']}
            label="Missed runs"
            options={choicesOf(MISSED)}
            fallback="once"
          />
          <Text path={['queue', 'max_late']} label="Skip a run later than" placeholder="No limit" />
        </Columns>
        <Columns>
          <Select path={['queue', 'keep']} label="Waiting runs" options={choicesOf(KEEP)} fallback="" />
          {keyed && (
            <Text path={['queue', 'key']} label="For each" code values={eventNames} placeholder="{{text}}" />
          )}
          <Text path={['queue', 'max_waiting']} label="Most waiting" codec={number} placeholder="1000" />
          <Text path={['queue', 'name']} label="Queue name" placeholder="default" />
        </Columns>
        <Flag path={['queue', 'overlap']} label="Let runs overlap" />
        <Columns>
          <Text
            path={['retry', 'attempts']}
            label="Attempts"
            codec={number}
            placeholder={String(DEFAULT_RETRY.attempts)}
          />
          <Text
            path={['retry', 'after']}
            label="Waits between attempts"
            codec={commas}
            placeholder={DEFAULT_RETRY.after.map(formatDuration).join(', ')}
          />
          <Text
            path={['limits', 'timeout']}
            label="Time limit"
            placeholder={formatDuration(timeoutOf(defaults))}
          />
        </Columns>
        <Flag
          path={['retry', 'interrupted']}
          label="Start an interrupted run again, even if part of it is done twice"
        />
        <Columns>
          <Text
            path={['limits', 'model_runs_per_day']}
            label="Most model runs a day"
            codec={number}
            placeholder="100"
          />
          <Text path={['limits', 'tokens']} label="Most tokens a run" codec={number} placeholder="200000" />
          <Text path={['limits', 'steps']} label="Most agent steps" codec={number} placeholder="30" />
        </Columns>
        <Select
          path={['thread']}
          label="Conversation"
          options={choicesOf(THREADS)}
          fallback={threadOf(defaults)}
        />
      </Fold>
    </Section>
  );
}
