import type { Draft } from '../rpc/authoring.ts';
import type { AutomationRow, LibraryFile, LibraryRow } from '../rpc/automations.ts';
import type { EngineApi } from '../rpc/engine.ts';

/** What the form opens with. With neither `key` nor `text` it starts at Describe it. */
export interface FormInput {
  scope: string;
  /** The saved automation to edit. */
  key?: string;
  text?: string;
  library?: LibraryFile[];
  /** Replaces the name in `text`. */
  name?: string;
  /** Filled in at once. */
  description?: string;
  /** What to adjust before saving. */
  advice?: string;
}

/** What the form's pickers offer. */
export interface Offers {
  scopes: { scope: string; label: string }[];
  automations: Pick<AutomationRow, 'key' | 'name'>[];
  /** `text` is a workflow's. */
  library: (LibraryRow & { text?: string })[];
  secrets: string[];
  toolServers: string[];
}

export type SavedAutomation = AutomationRow & { text: string };

/** The commands that the form may run, less `unprompted.`. */
export const FORM_COMMANDS = [
  'browseIdeas',
  'howItWorks',
  'manageSecrets',
  'newWorkflow',
  'openConfig',
  'openFile',
  'openRun',
  'review',
  'showHistory',
  'copyWebhookUrl',
  'copyWebhookSecret',
  'sendTestDelivery',
] as const;
export type FormCommand = (typeof FORM_COMMANDS)[number];

export interface FormHost extends Pick<
  EngineApi,
  'checkDraft' | 'listModels' | 'preview' | 'testRun' | 'runNow' | 'waitFor' | 'save'
> {
  describe(description: string, scope: string): Promise<Draft>;
  /** Lets the editor ask whether these models may be used. Saving does so by itself. */
  askForConsent(models: string[]): Promise<void>;
  offers(): Promise<Offers>;
  taskLabels(): Promise<string[]>;
  /** Null if it is gone. */
  saved(key: string): Promise<SavedAutomation | null>;
  stopRun(runId: string): Promise<void>;
  /** The folder as a file of this scope would name it; null if the user cancels. */
  browseFolder(scope: string): Promise<string | null>;
  /** Opens a diff of the saved file and the form's text. */
  compare(key: string, text: string): Promise<void>;
  /** Opens the text in an editor, as an untitled file. */
  openText(text: string): Promise<void>;
  command(name: FormCommand, argument?: string): Promise<void>;
  /** Keeps the tab in step with the form. */
  showing(state: { key?: string; title: string; unsaved: boolean }): Promise<void>;
}

export interface FormPage {
  /** This automation's file or state, or something that it may name, has changed. */
  refresh(): void;
}
