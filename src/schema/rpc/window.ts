import type { Json } from '../json.ts';
import type { EditorEventName } from '../kinds.ts';
import type { ModelAnswer, ModelInfo, ModelRequest } from '../model.ts';
import type { Notice } from '../run.ts';

/** What a client says of itself when it connects, and again whenever it changes. */
export interface Presence {
  kind: 'window' | 'server' | 'cli';
  /** Workspace folders. Their automations run while a window or server holds them. */
  folders: string[];
  trusted: boolean;
  focused?: boolean;
  /** The names in the window's SecretStorage. */
  secrets?: string[];
  /** The editor's `http.proxy` and `http.noProxy` settings. */
  proxy?: { url: string; except: string[] };
  /** The setting that mutes notices. */
  noticesMuted?: boolean;
}

/**
 * What a window lends the engine. A call that takes a `callId` can send text as it goes through the
 * engine's `progress`, and ends early on `cancel`.
 */
export interface WindowApi {
  /** Answers only if the editor behind the extension host does. */
  ping(): Promise<void>;
  listModels(): Promise<ModelInfo[]>;
  askModel(callId: string, request: ModelRequest): Promise<ModelAnswer>;
  /** `folder` is absent for a home automation, which may use any task that the window has. */
  runTask(callId: string, task: { label: string; folder?: string }): Promise<{ exitCode: number | null }>;
  runEditorCommand(callId: string, command: string, args: Json[]): Promise<Json>;
  cancel(callId: string): Promise<void>;
  readSecret(name: string): Promise<string | null>;
  /** Resolves once they are shown, not when they are dismissed. */
  showNotices(notices: Notice[]): Promise<void>;
}

export interface EditorEvent {
  event: EditorEventName;
  /** The workspace folder that it happened in, if any. */
  folder?: string;
  path?: string;
  changed_paths?: string[];
  old_head?: string;
  new_head?: string;
  task?: string;
  exit_code?: number;
  errors?: string[];
}
