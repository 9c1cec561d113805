import type { AutomationRow } from '../../schema/rpc/automations.ts';

/** How the views put things, so that the chat reads the same. */
export interface Wording {
  /** Text as Markdown that stays text. */
  plainMarkdown(text: string, length?: number): string;
  /** Text for a button, which would draw `$(name)` as an icon. */
  plainLabel(text: string, length?: number): string;
  stateOf(row: AutomationRow): string[];
}
