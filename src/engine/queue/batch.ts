import { isObject } from '../../schema/json.ts';
import { nextSlot } from '../../schema/slots.ts';
import { printValue, type Values } from '../../schema/template.ts';
import { formatSize, MB, SECOND } from '../../schema/units.ts';
import type { AutomationDefinition } from '../definitions/definition.ts';
import type { Services } from '../services.ts';
import { State } from '../store/state.ts';
import type { Admission, TriggerContext, TriggerEvent } from '../triggers/trigger.ts';
import { lowerFor, type LoopCounts } from './loops.ts';

const LARGEST_BATCH = 32 * MB;
const RETRY_DELAY = 5 * SECOND;

interface Tally {
  items: number;
  bytes: number;
  counts?: LoopCounts;
}

const EMPTY: Tally = { items: 0, bytes: 0 };

const stateOf = ({ store }: Services, key: string): State => new State(store, key, 'batch');

/** False if the batch is full. */
export function addToBatch(
  services: Services,
  { key, spec }: AutomationDefinition,
  values: Values,
  counts: LoopCounts = {},
): boolean {
  const state = stateOf(services, key);
  const tally = state.get<Tally>('tally') ?? EMPTY;
  const bytes = tally.bytes + JSON.stringify(values).length;
  if (tally.items >= spec.queue.max_waiting || (tally.items > 0 && bytes > LARGEST_BATCH)) return false;
  state.set(`item/${String(tally.items).padStart(9, '0')}`, values);
  state.set('tally', { items: tally.items + 1, bytes, counts: lowerFor(key, tally.counts, counts) });
  services.events.emit('rowsChanged', [key]);
  return true;
}

export function describeBatch(services: Services, key: string): string | undefined {
  const { items, bytes } = stateOf(services, key).get<Tally>('tally') ?? EMPTY;
  return items === 0 ? undefined : `${items} collected (${formatSize(bytes)})`;
}

/** Offers what is collected to `admit` as one event, and empties the batch if that takes it. */
export function closeBatch<Result extends Admission>(
  services: Services,
  key: string,
  admit: (event: TriggerEvent) => Result,
): Result | undefined {
  const state = stateOf(services, key);
  const events = state.entries<Values>('item/').map(([, values]) => values);
  if (events.length === 0) return undefined;
  // An event's `text` repeats its own values, and a model would be paid to read both.
  const items = events.map((values) =>
    Object.values(values).some(isObject) ? { ...values, text: undefined } : values,
  );
  const text = events.map((values) => printValue(values.text)).join('\n\n');
  const admission = admit({
    values: { batch: { items, count: items.length }, text },
    counts: state.get<Tally>('tally')?.counts,
  });
  if (admission.outcome !== 'full') {
    state.clear('item/');
    state.delete('tally');
  }
  return admission;
}

/** Closes the batch at each of its slots. Slots that passed while no engine ran count as one. */
export function keepClosingBatches(context: TriggerContext, admit: (event: TriggerEvent) => Admission): void {
  const { services, automation, since, signal } = context;
  const state = stateOf(services, automation.key);
  let cancel: (() => void) | undefined;

  function wait(): void {
    const slot = nextSlot(
      automation.spec.batch!,
      Math.max(since, state.get<number>('closed at') ?? 0),
      since,
    );
    if (slot !== undefined && !signal.aborted) cancel = services.clock.at(slot, () => close(slot));
  }

  function close(slot: number): void {
    context
      .commit((intake) => {
        state.set('closed at', services.clock.now());
        const admission = closeBatch(services, automation.key, (event) =>
          admit({ ...event, scheduledFor: slot }),
        );
        if (!admission) intake.skip('empty_batch', 'Nothing was collected', { scheduledFor: slot });
      })
      .then(wait, () => (cancel = services.clock.after(RETRY_DELAY, wait)));
  }

  signal.addEventListener('abort', () => cancel?.());
  wait();
}
