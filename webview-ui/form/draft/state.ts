import type { Automation } from '../../../src/schema/files/automation.ts';
import type { Draft } from '../../../src/schema/rpc/authoring.ts';
import type { LibraryFile } from '../../../src/schema/rpc/automations.ts';
import { describeAction, describeTrigger } from '../../../src/schema/sentence.ts';
import type { FormInput } from '../../../src/schema/webview/form.ts';
import { capitalised, shorten } from '../../../src/schema/words.ts';
import { edit } from './rewrite.ts';
import { settingsOf } from './settings.ts';

/** All that the user would lose with the form. It is kept while the panel is hidden or reloaded. */
export interface DraftState {
  scope: string;
  /** Empty until there are details to show. */
  text: string;
  /** The text that edits are applied to, with its comments. */
  origin: string;
  library: LibraryFile[];
  /** The file that this draft would replace, as the user last saw it. */
  file?: { key: string; text: string };
  /** What Describe it had to say about the draft. */
  reading?: Pick<Draft, 'notUnderstood' | 'assumed' | 'model'>;
}

export type UpdateDraft = (change: (draft: DraftState) => DraftState) => void;

export const BLANK = `when:
  schedule:
    repeat: daily
    at: "08:00"
do:
  ask:
    prompt: ""
`;

export function startingFrom(text: string): Pick<DraftState, 'text' | 'origin'> {
  return { text, origin: text };
}

export function firstDraft({ scope, key, text = '', name, library = [] }: FormInput): DraftState {
  return {
    scope,
    library,
    ...startingFrom(name && settingsOf(text) ? edit(text, text, ['name'], name) : text),
    file: key === undefined ? undefined : { key, text },
  };
}

export function isUnsaved({ text, file }: DraftState): boolean {
  return text !== (file?.text ?? '');
}

/** What a new automation is called if the user names it nothing. */
export function suggestedName({ when, do: action }: Automation): string {
  const task = action?.ask?.prompt ?? action?.agent?.instructions;
  return capitalised(shorten(task ?? (action ? describeAction(action) : describeTrigger(when)), 40));
}

/** The text to save. A new file needs a name, since its id is made from it. */
export function finalText({ origin, text, file }: DraftState, automation: Automation): string {
  return file || automation.name ? text : edit(origin, text, ['name'], suggestedName(automation));
}
