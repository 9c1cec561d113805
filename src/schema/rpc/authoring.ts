import type { LibraryFile } from './automations.ts';

export interface Draft {
  /** The automation as YAML. */
  text: string;
  /** Workflows drafted with it. */
  library: LibraryFile[];
  /** Parts of the description that the draft does not cover. */
  notUnderstood: string[];
  /** What was filled in without being said, such as 8:00 for "every Friday". */
  assumed: string[];
  /** The model that drafted it; null if none was needed or none was there. */
  model: string | null;
}

/** A change to one file that is not applied until `applyFix`. */
export interface Fix {
  key: string;
  file: string;
  before: string;
  after: string;
  explanation: string;
}

export interface AuthoringApi {
  /** Turns a description into a draft, and saves nothing. `locale` is a tag such as `de`. */
  describe(request: { description: string; scope: string; locale?: string }): Promise<Draft>;
  suggestFix(runId: string): Promise<Fix>;
  applyFix(fix: Fix): Promise<void>;
  /** Adds a tool that a run was refused to the automation's file. */
  allowTool(ref: string, tool: string): Promise<void>;
}
