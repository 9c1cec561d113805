import type { ComponentChildren, JSX } from 'preact';
import { messageOf } from '../../../src/schema/errors.ts';
import type { Json } from '../../../src/schema/json.ts';
import { Button, useKept } from '../../controls/index.ts';
import { useForm } from '../draft/context.ts';
import { sameJson } from '../draft/paths.ts';
import { host } from '../host.ts';
import { prose, word, type Codec } from './codecs.ts';
import { Field, type FieldProps } from './layout.tsx';
import { SuggestingText, type SuggestingProps } from './suggesting.tsx';

interface TextSettingProps extends FieldProps, SuggestingProps {
  codec?: Codec;
  placeholder?: string;
  /** Cleared, it stays in the draft as empty text, so that the form keeps its shape. */
  required?: boolean;
  code?: boolean;
  /** Drawn after the control. */
  beside?: ComponentChildren;
}

/** What was typed, and the setting that it stands for. `1.` must not turn into `1` under the cursor. */
interface Typing {
  text: string;
  value?: Json;
  unreadable?: string;
}

export function Text(props: TextSettingProps): JSX.Element {
  const { path, required, rows, codec = rows ? prose : word } = props;
  const { get, set } = useForm();
  const value = get(path);
  const [kept, setTyping] = useKept<Typing | null>(`typing:${path.join('.')}`, null);
  const typing = kept && sameJson(kept.value, value) ? kept : undefined;
  const text = typing?.text ?? codec.show(value);

  function onInput(typedText: string): void {
    try {
      const next = codec.read(typedText) ?? (required ? '' : undefined);
      setTyping({ text: typedText, value: set(path, next) });
    } catch (error) {
      setTyping({ text: typedText, value, unreadable: messageOf(error) });
    }
  }

  const { values, suggestions, placeholder, code } = props;
  return (
    <Field {...props} missing={required && text.trim() === ''} unreadable={typing?.unreadable}>
      {(control) => (
        <div class="with-beside">
          <SuggestingText
            {...control}
            {...{ values, suggestions, placeholder, code, onInput }}
            rows={rows ?? (text.includes('\n') ? 3 : undefined)}
            value={text}
          />
          {props.beside}
        </div>
      )}
    </Field>
  );
}

export function FolderPath(props: TextSettingProps): JSX.Element {
  const { draft, set } = useForm();
  const browse = async (): Promise<void> => {
    const folder = await host.browseFolder(draft.scope);
    if (folder !== null) set(props.path, folder);
  };
  const button = (
    <Button secondary onClick={browse}>
      Browse…
    </Button>
  );
  return <Text {...props} beside={button} />;
}
