import type { ModelInfo } from '../model.ts';
import type { FileChange } from '../run.ts';

export interface ChangedFile extends FileChange {
  /** A unified diff; null for a move, or a file that is not text. */
  diff: string | null;
  undone: boolean;
}

export interface ModelsApi {
  listModels(): Promise<ModelInfo[]>;
  /** The ids of the models that this automation would use, with `auto` and defaults resolved. */
  modelsUsedBy(ref: string): Promise<string[]>;
  /** Begins or ends one chat. Runs on local models wait until 20 s after each `true` has had its `false`. */
  setChatting(chatting: boolean): Promise<void>;
  changedFiles(runId: string): Promise<ChangedFile[]>;
  /** A file that has changed again since is left alone, and named in `kept`. */
  undo(runId: string): Promise<{ restored: string[]; kept: { path: string; why: string }[] }>;
  /** The file that the `memory` tool keeps for this automation, made if need be. */
  memoryFile(ref: string): Promise<string>;
  /** Tools that can be listed besides the built-in ones, as `SERVER/*`. */
  listToolServers(): Promise<string[]>;
}
