import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Automation } from '../../../src/schema/files/automation.ts';
import { readDefinition } from '../../../src/schema/files/read.ts';
import type { Schedule } from '../../../src/schema/files/schedule.ts';
import { describeTrigger, sentenceOf } from '../../../src/schema/sentence.ts';
import { nextSlots } from '../../../src/schema/slots.ts';
import { MINUTE } from '../../../src/schema/units.ts';
import type { SavedAutomation } from '../../../src/schema/webview/form.ts';
import { capitalised } from '../../../src/schema/words.ts';
import { Icon, locale } from '../../controls/index.ts';
import { useForm } from '../draft/context.ts';
import { describeModelRuns, runsPerDay, timetableOf } from './outlook.ts';

/** A line must not break between an amount and its currency. */
const keepingSums = (sentence: string): string => sentence.replace(/(\d) (?=\p{Sc})/gu, '$1\u00a0');

function useNow(): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick((tick) => tick + 1), MINUTE);
    return () => clearInterval(timer);
  }, []);
  return Date.now();
}

function NextRuns({ slots, zone }: { slots: number[]; zone: string | undefined }): JSX.Element {
  const thisYear = new Date().getFullYear();
  const format = (options: Intl.DateTimeFormatOptions, slot: number): string =>
    new Date(slot).toLocaleString(locale, { ...options, timeZone: zone });
  const year = slots.some((slot) => new Date(slot).getFullYear() !== thisYear) ? 'numeric' : undefined;
  const timeStyle = slots.length > 1 && (slots[1]! - slots[0]!) % MINUTE !== 0 ? 'medium' : 'short';
  return (
    <div>
      <h3>Next runs{zone && <span class="muted"> ({zone})</span>}</h3>
      {slots.length === 0 && <p>None: that time has passed.</p>}
      <ol class="next-runs" aria-label="Next runs">
        {slots.map((slot) => (
          <li key={slot}>
            <span>{format({ weekday: 'short', day: 'numeric', month: 'short', year }, slot)}</span>{' '}
            <time dateTime={new Date(slot).toISOString()}>{format({ timeStyle }, slot)}</time>
          </li>
        ))}
      </ol>
    </div>
  );
}

/** The trigger alone, so that the times show while the rest is still being filled in. */
function triggerOnly(when: unknown, batch: unknown): Automation | undefined {
  return readDefinition('automation', JSON.stringify({ when, batch })).value;
}

/** A saved interval counts from when it was turned on, and a new or changed one from now. */
function anchorOf(timetable: Schedule, saved: SavedAutomation | null | undefined, now: number): number {
  const running = saved?.next_run ? readDefinition('automation', saved.text).value : undefined;
  const { every } = timetable;
  return every && running && timetableOf(running)?.every === every
    ? Date.parse(saved!.next_run!) - every
    : now;
}

export function Summary({
  usesModel,
  saved,
}: {
  usesModel: boolean;
  saved: SavedAutomation | null | undefined;
}): JSX.Element {
  const { automation, get } = useForm();
  const known = automation ?? triggerOnly(get(['when']), get(['batch']));
  const timetable = known && timetableOf(known);
  const now = useNow();
  // Finding and formatting times is the slowest part of a keystroke.
  const outlook = useMemo(
    () =>
      timetable && {
        nextRuns: (
          <NextRuns
            slots={nextSlots(timetable, now, anchorOf(timetable, saved, now), 5)}
            zone={timetable.timezone}
          />
        ),
        perDay: usesModel ? runsPerDay(timetable, now) : 0,
      },
    [JSON.stringify(timetable), Math.floor(now / MINUTE), usesModel, saved?.next_run],
  );
  const unfinished = known
    ? `${capitalised(describeTrigger(known.when))}…`
    : 'Finish “When” to see what this will do.';
  return (
    <section class="card stack" aria-label="Summary">
      <h2>Summary</h2>
      <p class="sentence">{automation ? `${keepingSums(sentenceOf(automation))}.` : unfinished}</p>
      {outlook?.nextRuns}
      {automation && (
        <p class="with-icon muted">
          <Icon name="sparkle" />
          {usesModel ? describeModelRuns(automation, outlook?.perDay) : 'Uses no model'}
        </p>
      )}
    </section>
  );
}
