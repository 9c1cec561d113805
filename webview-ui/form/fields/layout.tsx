import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Icon, useKept } from '../../controls/index.ts';
import type { Path } from '../draft/paths.ts';
import { focusWithin, Messages, useObstacles, usePlace, type Place } from './problems.tsx';

export interface FieldProps {
  path: Path;
  label: string;
  hint?: ComponentChildren;
  /** The label is for screen readers only, as where the controls read as a sentence. */
  bare?: boolean;
}

/** What a field tells its control. */
export interface ControlProps {
  label: string;
  invalid: boolean;
  description: string | undefined;
}

export function Field(
  props: FieldProps & Omit<Place, 'path' | 'label'> & { children(control: ControlProps): ComponentChildren },
): JSX.Element {
  const { path, label, hint, missing, unreadable } = props;
  const { id, messages } = usePlace({ path, label, missing, unreadable });
  const description = messages.join(' ') || (typeof hint === 'string' ? hint : undefined);
  return (
    <div class="field" id={id}>
      {!props.bare && (
        <div class="label" aria-hidden="true" onClick={() => focusWithin(document.getElementById(id))}>
          {label}
          {missing && <span class="muted"> (required)</span>}
        </div>
      )}
      {props.children({ label, invalid: messages.length > 0, description })}
      <Messages messages={messages} />
      {hint && <p class="hint">{hint}</p>}
    </div>
  );
}

/** Fields side by side, while there is room. */
export function Columns({ children }: { children: ComponentChildren }): JSX.Element {
  return <div class="columns">{children}</div>;
}

export function Section(props: {
  path: Path;
  title: string;
  icon: string;
  children: ComponentChildren;
}): JSX.Element {
  const { id, messages } = usePlace({ path: props.path, label: props.title });
  return (
    <section class="section stack" id={id} aria-label={props.title}>
      <h2>
        <Icon name={props.icon} />
        {props.title}
      </h2>
      {props.children}
      <Messages messages={messages} />
    </section>
  );
}

/** Settings that most people never need. It opens by itself when one of them has a problem. */
export function Fold(props: { name: string; title?: string; children: ComponentChildren }): JSX.Element {
  const [open, setOpen] = useKept(`fold:${props.name}`, false);
  const fold = useRef<HTMLDetailsElement>(null);
  const reasons = useObstacles().map(({ reason }) => reason);
  useLayoutEffect(() => {
    if (fold.current?.querySelector('.problem')) setOpen(true);
  }, [reasons.join()]);
  return (
    <details class="fold" ref={fold} open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon name={open ? 'chevron-down' : 'chevron-right'} />
        {props.title ?? 'Advanced'}
      </summary>
      <div class="stack">{props.children}</div>
    </details>
  );
}
