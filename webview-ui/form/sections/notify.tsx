import type { JSX } from 'preact';
import { notifyRuleOf } from '../../../src/schema/defaults.ts';
import type { Automation } from '../../../src/schema/files/automation.ts';
import { isObject } from '../../../src/schema/json.ts';
import { NOTICE_NAMES } from '../../../src/schema/value-names.ts';
import { locale } from '../../controls/index.ts';
import { useForm, useKindSwitch } from '../draft/context.ts';
import { keyAmong, withValue } from '../draft/paths.ts';
import { choicesOf, Flag, including, Picker } from '../fields/choice.tsx';
import { amount, word } from '../fields/codecs.ts';
import { Columns, Fold, Section } from '../fields/layout.tsx';
import { Text } from '../fields/text.tsx';
import { CommandLine, Request } from './commands.tsx';

const RULES = {
  always: 'Every time',
  on_change: 'When the result changes',
  significant: 'When it matters',
  available: 'When it is available',
  below: 'When an amount is below',
  above: 'When an amount is above',
  on_failure: 'Only if it fails',
  never: 'Never',
};
const ROUTES = { none: 'Nowhere else', http: 'To a web address', command: 'To a command' };

const currencyNames = new Intl.DisplayNames(locale, { type: 'currency' });
const CURRENCIES = [
  ...new Set(['USD', 'EUR', 'GBP', 'JPY', 'CNY', ...Intl.supportedValuesOf('currency')]),
].map((name) => ({ name, description: currencyNames.of(name) }));

function Route(): JSX.Element {
  const { get, valueNames } = useForm();
  const path = ['notify_via'];
  const route = keyAmong(get(path), ['http', 'command']) ?? 'none';
  const switchTo = useKindSwitch(path, route);
  const values = [...NOTICE_NAMES, ...valueNames];
  const fresh = {
    none: undefined,
    http: { http: { url: '', json: { text: '{{notice.title}}: {{notice.text}}' } } },
    command: { command: '' },
  };
  return (
    <>
      <Picker
        label="Also send the notice"
        value={route}
        options={choicesOf(ROUTES)}
        onChange={(next) => switchTo(next, fresh[next])}
      />
      {route === 'http' && <Request path={[...path, route]} values={values} />}
      {route === 'command' && <CommandLine path={[...path, route]} values={values} />}
    </>
  );
}

export function Notify(): JSX.Element {
  const { get, set, valueNames } = useForm();
  const written = notifyRuleOf({ notify: get(['notify']), do: get(['do']) } as Automation);
  const limit = keyAmong(written, ['below', 'above']);
  const rule = limit ?? (isObject(written) ? '' : String(written));
  const change = (next: string): void => {
    if (next !== 'below' && next !== 'above') return void set(['notify'], next);
    const sum = limit ? get(['notify', limit]) : '';
    set(['notify'], withValue({ [next]: sum }, ['currency'], get(['notify', 'currency'])));
  };
  return (
    <Section path={['notify']} title="Notify" icon="bell">
      <Columns>
        <Picker
          bare={!limit}
          label="Tell me"
          value={rule}
          options={including(choicesOf(RULES), rule)}
          onChange={change}
        />
        {limit && (
          <div class="amount">
            <Text path={['notify', limit]} label="Amount" required codec={amount} />
            <Text
              path={['notify', 'currency']}
              label="Currency"
              placeholder="None"
              suggestions={CURRENCIES}
            />
          </div>
        )}
      </Columns>
      <Fold name="notify">
        <Route />
        <Text
          path={['save']}
          label="Save the result to a file"
          placeholder="~/notes/{{date}}.md"
          values={valueNames}
          codec={{
            show: () => word.show(get(['save', 'path'])),
            read: (text) => word.read(text) && withValue(get(['save']), ['path'], word.read(text)),
          }}
        />
        {get(['save']) !== undefined && <Flag path={['save', 'append']} label="Add to the end of the file" />}
      </Fold>
    </Section>
  );
}
