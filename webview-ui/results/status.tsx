import type { JSX } from 'preact';
import type { RunStatus } from '../../src/schema/run.ts';
import { Banner, Icon } from '../controls/index.ts';

const ICONS: Record<RunStatus, string> = {
  queued: 'watch',
  running: 'loading codicon-modifier-spin',
  ran: 'pass',
  skipped: 'debug-step-over',
  failed: 'error',
  stopped: 'stop-circle',
};

export function StatusIcon({ status, label }: { status: RunStatus; label?: string }): JSX.Element {
  return <Icon name={ICONS[status]} class={`status-icon is-${status}`} label={label} />;
}

export function ErrorBanner({ error }: { error: string | undefined }): JSX.Element | null {
  return error === undefined ? null : <Banner kind="error">{error}</Banner>;
}
