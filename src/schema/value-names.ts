import type { Automation } from './files/automation.ts';
import type { Values } from './template.ts';

/** A made-up event of this automation's trigger, for previews and test runs. */
export function sampleValues(_automation: Automation): Values {
  return { text: 'Sample text' };
}
