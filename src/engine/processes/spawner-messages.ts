/** What an engine and its spawner's process tell each other, as JSON, one to a line. */
import type { RunErrorDetails } from '../run-error.ts';
import type { Exit, Launch, Stream } from './spawn.ts';

/** The line that comes before all reports. A runtime or a preloaded library may print others ahead of it. */
export const READY = 'spawner ready';

export interface Request {
  id: number;
  launch: Launch;
  stdin: string;
}

/** Of one request, in this order. `failed` comes alone, and `closed` once nothing holds the pipes. */
export type News =
  | { type: 'failed'; reason: string; message: string; details: RunErrorDetails }
  | { type: 'started'; pid: number }
  | { type: 'output'; stream: Stream; text: string }
  | { type: 'exited'; exit: Exit }
  | { type: 'over'; leftRunning: boolean }
  | { type: 'closed' };

export type Report = News & { id: number };
