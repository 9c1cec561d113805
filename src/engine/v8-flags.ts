import { setFlagsFromString } from 'node:v8';
import { isMainThread } from 'node:worker_threads';

/** Flags hold for the whole process, so an engine in the editor's worker sets none. */
export function setFlagInOwnProcess(flag: string): void {
  if (isMainThread) setFlagsFromString(flag);
}
