export interface ImportItem {
  kind: 'automation' | 'workflow' | 'agent';
  id: string;
  name: string;
  /** `same` is there already; `clash` differs from what is there, and is kept out unless overwritten. */
  outcome: 'add' | 'same' | 'clash' | 'overwrite' | 'failed';
  /** What could not be carried over, or why it failed. */
  notes: string[];
  /** Names of the secrets moved into the vault. */
  secrets: string[];
}

export interface ImportRequest {
  /** The file's name or path, which helps to tell its format. */
  name: string;
  text: string;
  scope: string;
  overwrite?: boolean;
  /** Say what would happen, and change nothing. */
  dryRun?: boolean;
}

export interface ImportReport {
  format: string;
  items: ImportItem[];
  /** What was left out of the file that belongs to no item. */
  notes: string[];
}

export interface TransferApi {
  /** One YAML file with these automations (all, if none is named) and what they use. */
  export(refs: string[]): Promise<string>;
  import(request: ImportRequest): Promise<ImportReport>;
}
