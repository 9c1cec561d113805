import type { Json, JsonObject } from './json.ts';

export interface ModelInfo {
  /** As files name it: `PROVIDER/MODEL`. The editor's are `editor/ID`. */
  id: string;
  label: string;
  /** Undefined where the provider does not say. */
  tools?: boolean;
  images?: boolean;
  local?: boolean;
  /** The editor's other names for it, such as its family. */
  aliases?: string[];
}

export interface ToolCall {
  id: string;
  name: string;
  input: Json;
}

export type ContentPart =
  { type: 'text'; text: string } | { type: 'image'; mediaType: string; base64: string };

export type ModelMessage =
  | { role: 'user'; content: ContentPart[] }
  | { role: 'assistant'; text: string; calls: ToolCall[] }
  | { role: 'tool'; callId: string; name: string; text: string };

export interface ModelRequest {
  /** Without the provider's prefix. */
  model: string;
  system: string;
  messages: ModelMessage[];
  tools: { name: string; description: string; inputSchema: JsonObject }[];
}

export interface ModelAnswer {
  text: string;
  calls: ToolCall[];
  /** Read and written together. */
  tokens: number;
}
