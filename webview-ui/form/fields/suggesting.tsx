import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { TextArea, TextField, type Control, type TextProps } from '../../controls/index.ts';
import { completeValue, completeWhole, type Completion, type Suggestion } from './completion.ts';

export interface SuggestingProps {
  /** Makes it a box of this many lines. */
  rows?: number;
  /** Offered after `{{`. */
  values?: Suggestion[];
  /** Offered for the whole text. */
  suggestions?: Suggestion[];
}

/** A text control with a list of suggestions that works like the editor's. */
export function SuggestingText({
  rows,
  values,
  suggestions,
  ...props
}: Omit<TextProps, 'onInput'> & SuggestingProps & { onInput(text: string): void }): JSX.Element {
  const [list, setList] = useState<Completion & { control: Control; active: number }>();
  const activeRow = useRef<HTMLLIElement>(null);
  const active = list?.matches[list.active];
  useLayoutEffect(() => activeRow.current?.scrollIntoView({ block: 'nearest' }), [active]);

  function suggest(control: Control, text: string): void {
    const completion = suggestions
      ? completeWhole(text, suggestions)
      : values && completeValue(text, control.selectionStart ?? text.length, values);
    setList(completion?.matches.length ? { ...completion, control, active: 0 } : undefined);
  }

  function accept(match: Suggestion): void {
    const { text, cursor } = list!.apply(match);
    list!.control.value = text;
    list!.control.setSelectionRange(cursor, cursor);
    props.onInput(text);
    setList(undefined);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing) return;
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!list) {
      if (move && suggestions) suggest(event.composedPath()[0] as Control, '');
      return;
    }
    if (move) setList({ ...list, active: (list.active + move + list.matches.length) % list.matches.length });
    else if (event.key === 'Enter' || (event.key === 'Tab' && !suggestions)) accept(active!);
    else if (event.key === 'Escape') setList(undefined);
    else return void (/^(?:Arrow|Home|End)/.test(event.key) && setList(undefined));
    event.preventDefault();
    event.stopPropagation();
  }

  const text: TextProps = {
    ...props,
    onKeyDown,
    onClick: (control) => (suggestions ? suggest(control, '') : setList(undefined)),
    onBlur: () => setList(undefined),
    onInput(value, control) {
      props.onInput(value);
      suggest(control, value);
    },
  };
  return (
    <div class="suggesting">
      {rows ? <TextArea {...text} rows={rows} /> : <TextField {...text} />}
      {list && (
        <ul class="suggestions" role="listbox" aria-label="Suggestions" tabIndex={-1}>
          {list.matches.map((match) => (
            <li
              key={match.name}
              ref={match === active ? activeRow : undefined}
              role="option"
              aria-selected={match === active}
              onMouseDown={(event) => {
                event.preventDefault();
                accept(match);
              }}
            >
              <span>{match.name}</span> <span>{match.description}</span>
            </li>
          ))}
        </ul>
      )}
      {(values ?? suggestions) && (
        // The control is in a shadow root, from where ARIA can't point at the active option.
        <span class="visually-hidden" aria-live="polite">
          {active && `Suggestion ${active.name}. ${active.description ?? ''}`}
        </span>
      )}
    </div>
  );
}
