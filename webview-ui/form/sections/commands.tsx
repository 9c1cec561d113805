/** The fields that actions, conditions and `notify_via` share. */
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { JsonObject } from '../../../src/schema/json.ts';
import { useForm } from '../draft/context.ts';
import { keyAmong, withValue, type Path } from '../draft/paths.ts';
import { choicesOf, Picker, Select } from '../fields/choice.tsx';
import { argumentLines, json, pairs, prose } from '../fields/codecs.ts';
import type { Suggestion } from '../fields/completion.ts';
import { Columns } from '../fields/layout.tsx';
import { Text } from '../fields/text.tsx';

interface Props {
  path: Path;
  values: Suggestion[];
}

export const VALUES_HINT = 'Type {{ to put in a value.';
const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD'].map((value) => ({ value, label: value }));
const BODIES = { none: 'None', json: 'JSON', body: 'Text' };

export function CommandLine({ path, values }: Props): JSX.Element {
  const common = { path, values, label: 'Command', required: true, code: true };
  return Array.isArray(useForm().get(path)) ? (
    <Text {...common} codec={argumentLines} rows={4} hint={`One argument to a line. ${VALUES_HINT}`} />
  ) : (
    <Text {...common} placeholder="git pull" hint={`One program, run without a shell. ${VALUES_HINT}`} />
  );
}

export function Script({ path }: { path: Path }): JSX.Element {
  const hint = 'It stops at the first error. Values reach it through variables or its input.';
  return <Text path={path} label="Script" required code rows={5} hint={hint} />;
}

/** `path` is that of the action or condition that they stand in. */
export function Environment({ path, values }: Props): JSX.Element {
  const common = { values, code: true, rows: 2 };
  return (
    <Columns>
      <Text
        {...common}
        path={[...path, 'env']}
        label="Environment variables"
        codec={pairs}
        placeholder="NAME: {{text}}"
      />
      <Text
        {...common}
        path={[...path, 'stdin']}
        label="Standard input"
        codec={prose}
        placeholder="{{text}}"
      />
    </Columns>
  );
}

export function Request({ path, values }: Props): JSX.Element {
  const { get, set } = useForm();
  const body = keyAmong(get(path), ['json', 'body']) ?? 'none';
  const [shelved, setShelved] = useState<JsonObject>({ json: { text: '{{text}}' }, body: '{{text}}' });
  const change = (next: string): void => {
    setShelved({ ...shelved, [body]: get([...path, body]) });
    set(path, withValue(withValue(get(path), [body], undefined), [next], shelved[next]));
  };
  const common = { values, code: true };
  return (
    <>
      <Text path={[...path, 'url']} label="URL" required placeholder="https://" values={values} />
      <Columns>
        <Select
          path={[...path, 'method']}
          label="Method"
          options={METHODS}
          fallback={body === 'none' ? 'GET' : 'POST'}
        />
        <Picker label="Body" value={body} options={choicesOf(BODIES)} onChange={change} />
      </Columns>
      {body === 'json' && (
        <Text
          {...common}
          path={[...path, 'json']}
          label="JSON"
          required
          codec={json}
          rows={4}
          hint={VALUES_HINT}
        />
      )}
      {body === 'body' && (
        <Text {...common} path={[...path, 'body']} label="Text" required rows={4} hint={VALUES_HINT} />
      )}
      <Text
        {...common}
        path={[...path, 'headers']}
        label="Headers"
        codec={pairs}
        rows={2}
        placeholder="Authorization: Bearer {{secrets.TOKEN}}"
      />
    </>
  );
}
