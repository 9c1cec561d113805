import { messageOf } from '../schema/errors.ts';

export interface RunErrorDetails {
  /** The fault may pass by itself, as a dropped connection does, so the run may be tried again. */
  passing?: boolean;
  /** Milliseconds that a server asked us to wait before that. */
  retryAfter?: number;
  /** How the run ends; `failed` by default. */
  status?: 'failed' | 'skipped' | 'stopped';
  /** The end of what the action printed. */
  output?: string;
  exitCode?: number;
  step?: string;
  /** How often that step was tried. */
  attempts?: number;
}

/** Ends a run with a short `reason` code and a message for the user. */
export class RunError extends Error {
  constructor(
    readonly reason: string,
    message: string,
    readonly details: RunErrorDetails = {},
  ) {
    super(message);
  }
}

/** Whatever was thrown after an abort counts as that abort. */
export function asRunError(error: unknown, signal?: AbortSignal): RunError {
  const reason = signal?.reason as RunError | undefined;
  // An action may pass the abort on with more to say, such as what it had printed.
  if (error instanceof RunError && (!reason || reason.reason === error.reason)) return error;
  return reason ?? new RunError('error', messageOf(error));
}
