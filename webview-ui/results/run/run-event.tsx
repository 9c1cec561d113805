import type { JSX } from 'preact';
import type { Run } from '../../../src/schema/run.ts';
import type { Values } from '../../../src/schema/template.ts';
import { Icon } from '../../controls/index.ts';
import { fieldsOf, fullTime, oneLine } from '../text/format.ts';
import { Disclosure, Fields } from './parts.tsx';

function factsOf(run: Run): [string, string][] {
  const time = (iso: string | null): string | null => iso && fullTime(iso);
  return fieldsOf({
    Scheduled: time(run.scheduled_for),
    Queued: time(run.queued_at),
    Started: time(run.started_at),
    Finished: time(run.finished_at),
    Attempt: run.attempt > 1 ? run.attempt : null,
    'Reason code': run.reason,
    Computer: run.computer,
    'Run id': run.id,
  });
}

/** What set a run off, with every value that it brought and the facts of its record. */
export function RunEvent({ run, event }: { run: Run; event: Values }): JSX.Element {
  const isReply = run.cause === 'reply';
  const summary = run.scheduled_for
    ? `Scheduled for ${fullTime(run.scheduled_for)}`
    : oneLine(isReply ? null : (event.text ?? event.inputs));
  return (
    <Disclosure
      icon={<Icon name={isReply ? 'info' : 'zap'} />}
      title={isReply ? 'Details' : 'Event'}
      summary={summary}
    >
      {() => (
        <>
          {!isReply && <Fields fields={fieldsOf(event)} code />}
          <Fields fields={factsOf(run)} />
        </>
      )}
    </Disclosure>
  );
}
