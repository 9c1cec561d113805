export interface RunErrorDetails {
  /** The fault may pass by itself, as a dropped connection does, so the run may be tried again. */
  passing?: boolean;
  /** How the run ends; `failed` by default. */
  status?: 'failed' | 'skipped' | 'stopped';
  /** The end of what the action printed. */
  output?: string;
  exitCode?: number;
  step?: string;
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
