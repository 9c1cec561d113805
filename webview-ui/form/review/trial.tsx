import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { JsonObject } from '../../../src/schema/json.ts';
import type { Preview } from '../../../src/schema/rpc/runs.ts';
import type { Run } from '../../../src/schema/run.ts';
import { printValue } from '../../../src/schema/template.ts';
import type { ValueName } from '../../../src/schema/value-names.ts';
import { Banner, Button, Icon, IconButton, Link, ProgressRing, TextField } from '../../controls/index.ts';
import { withValue } from '../draft/paths.ts';
import { useAnswer } from '../draft/use-answer.ts';
import { prose, typed } from '../fields/codecs.ts';
import { Fold } from '../fields/layout.tsx';
import { host } from '../host.ts';

export type Trial = { title: string } & ({ preview: Preview } | { runId: string });

/** What the user typed in place of the sample event's values, by name. */
export type SampleTexts = Record<string, string>;

export function sampleFrom(names: ValueName[], texts: SampleTexts): JsonObject | undefined {
  let values: JsonObject | undefined;
  for (const { name, sample, hasFields } of names) {
    const value = (typeof sample === 'string' && !hasFields ? prose : typed).read(texts[name] ?? '');
    const fitted = Array.isArray(sample) && typeof value === 'string' ? [value] : value;
    values = withValue(values, name.split('.'), fitted) as JsonObject | undefined;
  }
  return values;
}

export function SampleEvent(props: {
  names: ValueName[];
  texts: SampleTexts;
  onChange(texts: SampleTexts): void;
}): JSX.Element {
  return (
    <Fold name="sample" title="Event for Preview and Test run">
      {props.names.map(({ name, sample }) => (
        <div class="field" key={name}>
          <div class="label" aria-hidden="true">
            {name}
          </div>
          <TextField
            label={name}
            value={props.texts[name] ?? ''}
            placeholder={typed.show(sample)}
            onInput={(text) => props.onChange({ ...props.texts, [name]: text })}
          />
        </div>
      ))}
    </Fold>
  );
}

function PreviewResult({ preview }: { preview: Preview }): JSX.Element {
  return (
    <>
      <p>
        {preview.wouldRun ? 'It would run.' : 'It would not run for this event.'} Nothing was run or sent.
      </p>
      {preview.conditions.map(({ condition, holds }) => (
        <p key={condition} class="with-icon">
          {holds === null && <Icon name="question" label="Not checked in a preview" />}
          {holds !== null && (
            <Icon name={holds ? 'pass' : 'circle-slash'} label={holds ? 'Holds' : 'Does not hold'} />
          )}
          {condition}
        </p>
      ))}
      {preview.parts.map(({ label, content }, index) => (
        <div key={index} class="field">
          <h3>{label}</h3>
          <pre tabIndex={0}>{printValue(content)}</pre>
        </div>
      ))}
    </>
  );
}

const OUTCOMES: Partial<Record<Run['status'], [string, string]>> = {
  ran: ['pass', 'Ran'],
  failed: ['error', 'Failed'],
  skipped: ['debug-step-over', 'Skipped'],
  stopped: ['debug-stop', 'Stopped'],
};

function RunResult({ runId }: { runId: string }): JSX.Element {
  const { value: run, error } = useAnswer(() => host.waitFor(runId), []);
  const [icon, outcome] = (run && OUTCOMES[run.status]) ?? [];
  const text = run && (run.error ?? (printValue(run.result) || run.detail));
  if (error) return <Banner kind="error">{error}</Banner>;
  return (
    <>
      <div class="row" role="status">
        {icon ? <Icon name={icon} class={`outcome-${run?.status}`} /> : <ProgressRing label="Running" />}
        <strong class="grow">{outcome ?? 'Running…'}</strong>
        {!run && (
          <Button secondary onClick={() => host.stopRun(runId)}>
            Stop
          </Button>
        )}
      </div>
      {text && <pre tabIndex={0}>{text}</pre>}
      <p>
        <Link onClick={() => host.command('openRun', runId)}>{run ? 'Open the run' : 'Watch it live'}</Link>
      </p>
    </>
  );
}

export function TrialCard({
  trial,
  stale,
  onClose,
}: {
  trial: Trial;
  stale: boolean;
  onClose(): void;
}): JSX.Element {
  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => card.current?.scrollIntoView({ block: 'nearest' }), [trial]);
  return (
    <section class="card stack trial" aria-label={trial.title} ref={card}>
      <div class="row">
        <h2 class="grow">{trial.title}</h2>
        <IconButton icon="close" label={`Close ${trial.title}`} onClick={onClose} />
      </div>
      {stale && <p class="hint">From before your latest changes.</p>}
      {'preview' in trial ? (
        <PreviewResult preview={trial.preview} />
      ) : (
        <RunResult key={trial.runId} runId={trial.runId} />
      )}
    </section>
  );
}
