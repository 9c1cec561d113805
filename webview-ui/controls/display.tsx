import type { ComponentChildren, JSX } from 'preact';
import { element } from './toolkit.ts';

const ToolkitProgressRing = element('progress-ring');

/** A codicon. Without a label it is decoration, and hidden from screen readers. */
export function Icon(props: { name: string; label?: string; class?: string }): JSX.Element {
  const classes = `codicon codicon-${props.name} ${props.class ?? ''}`;
  if (!props.label) return <span class={classes} aria-hidden="true" />;
  return <span class={classes} role="img" aria-label={props.label} title={props.label} />;
}

export function ProgressRing({ label }: { label: string }): JSX.Element {
  return (
    <span class="progress" role="img" aria-label={label}>
      <ToolkitProgressRing aria-hidden="true" />
    </span>
  );
}

/** A boxed message. An error is announced at once. */
export function Banner(props: {
  kind: 'info' | 'warning' | 'error';
  children: ComponentChildren;
}): JSX.Element {
  return (
    <div class={`banner banner-${props.kind}`} role={props.kind === 'error' ? 'alert' : 'status'}>
      <Icon name={props.kind} />
      <div>{props.children}</div>
    </div>
  );
}
