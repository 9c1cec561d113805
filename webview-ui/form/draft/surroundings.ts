import type { Json, JsonObject } from '../../../src/schema/json.ts';
import type { ActionKind } from '../../../src/schema/kinds.ts';
import { valueAt } from './paths.ts';

const OF_ANY_ACTION = ['cwd', 'hosts', 'run_as', 'worktree'];
const PROCESS_KINDS: ActionKind[] = ['command', 'shell', 'steps'];

/** The settings beside an action that stay when it becomes one of another kind: those that kind has fields for. */
export function surroundingsFor(kind: ActionKind, action: Json | undefined): JsonObject {
  const keys = [...OF_ANY_ACTION, ...(PROCESS_KINDS.includes(kind) ? ['env', 'stdin'] : [])];
  const entries = keys.map((key) => [key, valueAt(action, [key])] as const);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
