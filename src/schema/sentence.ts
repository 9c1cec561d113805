import type { Automation } from './files/automation.ts';
import { actionKindOf, triggerKindOf } from './kinds.ts';

/** What starts the automation, what it runs and where the result goes. Loads neither zod nor yaml. */
export function sentenceOf(automation: Automation): string {
  return `On ${triggerKindOf(automation.when)}, ${actionKindOf(automation.do) ?? 'pass the text on'}`;
}
