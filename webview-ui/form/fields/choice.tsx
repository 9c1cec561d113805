import type { JSX } from 'preact';
import { Checkbox, Dropdown, type Choice } from '../../controls/index.ts';
import { useForm } from '../draft/context.ts';
import { listFrom } from '../draft/paths.ts';
import { word } from './codecs.ts';
import { Field, type FieldProps } from './layout.tsx';

export function choicesOf<Value extends string>(labels: Record<Value, string>): Choice<Value>[] {
  return (Object.keys(labels) as Value[]).map((value) => ({ value, label: labels[value] }));
}

/** A value in the file that is not on offer is still shown. */
export function including(options: Choice[], value: string, label = value || 'Choose…'): Choice[] {
  return options.some((option) => option.value === value) ? options : [{ value, label }, ...options];
}

/** A dropdown that is no setting itself, such as the kind of trigger. */
export function Picker<Value extends string>(props: {
  label: string;
  value: Value;
  options: Choice<Value>[];
  onChange(value: Value): void;
  bare?: boolean;
}): JSX.Element {
  return (
    <div class="field">
      {!props.bare && (
        <div class="label" aria-hidden="true">
          {props.label}
        </div>
      )}
      <Dropdown {...props} />
    </div>
  );
}

/** Choosing `fallback`, the default, takes the setting out of the file. */
export function Select(
  props: FieldProps & { options: Choice[]; fallback?: string; required?: boolean },
): JSX.Element {
  const { get, set } = useForm();
  const value = word.show(get(props.path)) || (props.fallback ?? '');
  return (
    <Field {...props} missing={props.required && value === ''}>
      {(control) => (
        <Dropdown
          {...control}
          value={value}
          options={including(props.options, value)}
          onChange={(next) => set(props.path, next === props.fallback ? undefined : next)}
        />
      )}
    </Field>
  );
}

export function Flag({ fallback = false, ...props }: FieldProps & { fallback?: boolean }): JSX.Element {
  const { get, set } = useForm();
  return (
    <Field {...props} bare>
      {() => (
        <Checkbox
          checked={(get(props.path) ?? fallback) === true}
          onChange={(checked) => set(props.path, checked === fallback ? undefined : checked)}
        >
          {props.label}
        </Checkbox>
      )}
    </Field>
  );
}

/** A list setting as checkboxes. `chosen` stands in where the file's spelling differs from the options'. */
export function Flags(
  props: FieldProps & { options: Choice[]; fallback?: string[]; chosen?: string[]; optional?: boolean },
): JSX.Element | null {
  const { get, set } = useForm();
  const chosen = props.chosen ?? listFrom(get(props.path) ?? props.fallback).map(String);
  const options = chosen.reduce((all, value) => including(all, value), props.options);
  const toggle = (changed: string, checked: boolean): void => {
    const values = options.map(({ value }) => value);
    const next = values.filter((value) => (value === changed ? checked : chosen.includes(value)));
    set(props.path, props.optional && next.length === 0 ? undefined : next);
  };
  if (options.length === 0) return null;
  return (
    <Field {...props}>
      {() => (
        <div class="flags" role="group" aria-label={props.label}>
          {options.map(({ value, label }) => (
            <Checkbox
              key={value}
              checked={chosen.includes(value)}
              onChange={(checked) => toggle(value, checked)}
            >
              {label}
            </Checkbox>
          ))}
        </div>
      )}
    </Field>
  );
}
