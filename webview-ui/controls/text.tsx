import type { JSX } from 'preact';
import { Icon } from './display.tsx';
import { element, useInnerAria, type Aria } from './toolkit.ts';

const ToolkitTextArea = element('text-area');
const ToolkitTextField = element('text-field');

export interface TextProps {
  /** For screen readers. Draw a visible label beside the control where one is needed. */
  label: string;
  value: string;
  onInput(value: string, control: HTMLInputElement | HTMLTextAreaElement): void;
  placeholder?: string;
  description?: string;
  invalid?: boolean;
  disabled?: boolean;
  readOnly?: boolean;
  code?: boolean;
  aria?: Aria;
  onKeyDown?(event: KeyboardEvent): void;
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
    onInput: (event: Event) => {
      const { control } = event.currentTarget as unknown as { control: HTMLInputElement };
      props.onInput(control.value, control);
    },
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
