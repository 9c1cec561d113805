import type { JSX } from 'preact';
import { Icon } from './display.tsx';
import { element, useInnerAria, type Aria } from './toolkit.ts';

const ToolkitTextArea = element('text-area');
const ToolkitTextField = element('text-field');

/** The native element inside the toolkit's. */
export type Control = HTMLInputElement | HTMLTextAreaElement;

const controlOf = (event: Event): Control => (event.currentTarget as unknown as { control: Control }).control;

export interface TextProps {
  /** For screen readers. Draw a visible label beside the control where one is needed. */
  label: string;
  value: string;
  onInput(value: string, control: Control): void;
  placeholder?: string;
  description?: string;
  invalid?: boolean;
  disabled?: boolean;
  readOnly?: boolean;
  code?: boolean;
  aria?: Aria;
  onKeyDown?(event: KeyboardEvent): void;
  onClick?(control: Control): void;
  onBlur?(): void;
}

function useTextProps(props: TextProps): Record<string, unknown> {
  return {
    ref: useInnerAria({
      'aria-invalid': props.invalid,
      'aria-description': props.description,
      ...props.aria,
    }),
    value: props.value,
    placeholder: props.placeholder,
    disabled: props.disabled ?? false,
    readOnly: props.readOnly ?? false,
    'data-invalid': props.invalid || undefined,
    'data-code': props.code || undefined,
    onKeyDown: props.onKeyDown,
    onFocusOut: props.onBlur,
    onClick: (event: Event) => props.onClick?.(controlOf(event)),
    onInput: (event: Event) => props.onInput(controlOf(event).value, controlOf(event)),
  };
}

export function TextField(props: TextProps & { icon?: string }): JSX.Element {
  return (
    <ToolkitTextField {...useTextProps(props)}>
      {props.label}
      {props.icon && (
        <span slot="start">
          <Icon name={props.icon} />
        </span>
      )}
    </ToolkitTextField>
  );
}

export function TextArea(props: TextProps & { rows?: number }): JSX.Element {
  return (
    <ToolkitTextArea {...useTextProps(props)} rows={props.rows ?? 3} resize="vertical">
      {props.label}
    </ToolkitTextArea>
  );
}
