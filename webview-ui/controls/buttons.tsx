import type { ComponentChildren, JSX } from 'preact';
import { Icon } from './display.tsx';
import { element, useInnerAria } from './toolkit.ts';

const ToolkitButton = element('button');
const ToolkitLink = element('link');

interface Pressable {
  onClick(): void;
  disabled?: boolean;
}

interface ButtonProps extends Pressable {
  children: ComponentChildren;
  secondary?: boolean;
  icon?: string;
  title?: string;
  class?: string;
  /**
   * Each of several quick clicks counts. Otherwise only the first does, since the second could land on
   * the button that took this one's place, as Run now takes Save's.
   */
  repeats?: boolean;
}

export function Button(props: ButtonProps): JSX.Element {
  return (
    <ToolkitButton
      ref={useInnerAria({})}
      class={props.class}
      appearance={props.secondary ? 'secondary' : 'primary'}
      disabled={props.disabled ?? false}
      title={props.title}
      onClick={({ detail }: MouseEvent) =>
        props.disabled || (detail > 1 && !props.repeats) || props.onClick()
      }
    >
      {props.icon && <Icon name={props.icon} />}
      {props.children}
    </ToolkitButton>
  );
}

export function IconButton({ label, ...props }: Pressable & { icon: string; label: string }): JSX.Element {
  return (
    <Button {...props} secondary class="icon-button" title={label}>
      <span class="visually-hidden">{label}</span>
    </Button>
  );
}

/** With `href` the editor opens a web address; with `onClick` it acts within the page. */
export function Link(props: { children: ComponentChildren; href?: string; onClick?(): void }): JSX.Element {
  const act = (event: Event): void => {
    if (!props.onClick) return;
    event.preventDefault();
    // The editor would scroll to the top.
    event.stopPropagation();
    props.onClick();
  };
  return (
    <ToolkitLink href={props.href ?? '#'} onClick={act}>
      {props.children}
    </ToolkitLink>
  );
}
