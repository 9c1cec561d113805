import type { RunStatus } from './run.ts';

export const STATUS_LABELS: Record<RunStatus, string> = {
  queued: 'Waiting',
  running: 'Running',
  ran: 'Ran',
  skipped: 'Skipped',
  failed: 'Failed',
  stopped: 'Stopped',
};
