import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { element } from './toolkit.ts';

const ToolkitCheckbox = element('checkbox');
const ToolkitDropdown = element('dropdown');
const ToolkitOption = element('option');

export interface Choice<Value extends string = string> {
  value: Value;
  label: string;
}

interface ChoiceProps<Value extends string> {
  /** For screen readers. */
  label: string;
  value: Value;
  options: readonly Choice<Value>[];
  onChange(value: Value): void;
  description?: string;
  invalid?: boolean;
  disabled?: boolean;
}

/** The toolkit also fires `change` when the page sets a value; only the user's changes are passed on. */
function choiceProps<Value extends string>(props: ChoiceProps<Value>): Record<string, unknown> {
  return {
    'aria-label': props.label,
    'aria-description': props.description,
    'data-invalid': props.invalid || undefined,
    disabled: props.disabled ?? false,
    value: props.value,
    onChange: (event: Event) => {
      const { value } = event.currentTarget as unknown as { value: Value };
      const offered = props.options.some((option) => option.value === value);
      if (offered && value !== props.value) props.onChange(value);
    },
  };
}

export function Dropdown<Value extends string>(props: ChoiceProps<Value>): JSX.Element {
  // The toolkit loses its selection when options change under it, so new options get a new element.
  const key = JSON.stringify(props.options);
  const dropdown = useRef<HTMLElement>(null);
  const hasFocus = dropdown.current?.matches(':focus');
  useLayoutEffect(() => {
    if (hasFocus) dropdown.current?.focus();
  }, [key]);
  return (
    <ToolkitDropdown key={key} ref={dropdown} {...choiceProps(props)}>
      {props.options.map(({ value, label }) => (
        <ToolkitOption key={value} value={value}>
          {label}
        </ToolkitOption>
      ))}
    </ToolkitDropdown>
  );
}

export function Checkbox(props: {
  children: ComponentChildren;
  checked: boolean;
  onChange(checked: boolean): void;
  disabled?: boolean;
}): JSX.Element {
  const change = (event: Event): void => {
    const { checked } = event.currentTarget as HTMLInputElement;
    if (checked !== props.checked) props.onChange(checked);
  };
  return (
    <ToolkitCheckbox checked={props.checked} disabled={props.disabled ?? false} onChange={change}>
      {props.children}
    </ToolkitCheckbox>
  );
}
