import { notifyRuleOf } from '../../schema/defaults.ts';
import type { AutomationDefinition } from '../definitions/definition.ts';
import type { Services } from '../services.ts';
import { State } from '../store/state.ts';

/** What a rule knows of earlier runs. */
export interface Memory {
  /** Whether the watched condition held when it was last read. */
  held?: boolean;
  amount?: number;
  /** Of the last result. */
  fingerprint?: string;
  /** The baseline, or the result last announced. Comparing with this catches a change that comes in small steps. */
  told?: string;
}

const stateOf = ({ key }: AutomationDefinition, { store }: Services): State =>
  new State(store, key, 'notify');
const nameOf = ({ spec }: AutomationDefinition): string => JSON.stringify(notifyRuleOf(spec));

/** A rule that was edited starts afresh. */
export function recall(automation: AutomationDefinition, services: Services): Memory {
  return stateOf(automation, services).get<Memory>(nameOf(automation)) ?? {};
}

export function remember(automation: AutomationDefinition, services: Services, memory: Memory): void {
  const state = stateOf(automation, services);
  state.clear();
  state.set(nameOf(automation), memory);
}
