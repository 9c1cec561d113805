import type { JSX } from 'preact';
import { isObject, type Json, type JsonObject } from '../../../src/schema/json.ts';
import { Button, IconButton } from '../../controls/index.ts';
import { useForm } from '../draft/context.ts';
import { keyAmong, listFrom, withValue, type Path } from '../draft/paths.ts';
import { choicesOf, including, Picker } from '../fields/choice.tsx';
import { commas, lines, number, prose, type Codec } from '../fields/codecs.ts';
import { Section } from '../fields/layout.tsx';
import { focusWithin, Messages, usePlace } from '../fields/problems.tsx';
import { Text } from '../fields/text.tsx';
import { CommandLine, Environment, Script } from './commands.tsx';

const SUBJECTS = {
  value: 'a value',
  between: 'the time is between',
  computer: 'the computer is',
  command: 'a command succeeds',
  shell: 'a script succeeds',
  any: 'any of these holds',
};
type Subject = keyof typeof SUBJECTS;

const OPERATORS = {
  contains: 'contains',
  contains_any: 'contains any of',
  contains_all: 'contains all of',
  equals: 'equals',
  matches: 'matches the pattern',
  glob: 'matches the file names',
  above: 'is above',
  below: 'is below',
  exists: 'exists',
};
type Operator = keyof typeof OPERATORS;
const OPERATOR_NAMES = Object.keys(OPERATORS) as Operator[];

const OPERANDS: Record<Exclude<Operator, 'exists'>, { codec: Codec; placeholder: string; rows?: number }> = {
  contains: { codec: prose, placeholder: 'Text, in any case' },
  contains_any: { codec: lines, placeholder: 'One to a line', rows: 2 },
  contains_all: { codec: lines, placeholder: 'One to a line', rows: 2 },
  equals: { codec: prose, placeholder: 'Text or a number' },
  matches: { codec: prose, placeholder: 'A regular expression' },
  glob: { codec: commas, placeholder: '*.pdf, *.png' },
  above: { codec: number, placeholder: 'A number' },
  below: { codec: number, placeholder: 'A number' },
};

function freshCondition(subject: Subject): JsonObject {
  if (subject === 'value') return { value: 'text', contains: '' };
  if (subject === 'any') return { any: [freshCondition('value')] };
  return { [subject]: subject === 'between' ? '09:00-17:00' : '' };
}

function Comparison({ path }: { path: Path }): JSX.Element {
  const { get, set, eventNames } = useForm();
  const condition = get(path) as JsonObject;
  const used = OPERATOR_NAMES.filter((operator) => condition[operator] !== undefined);
  const change = (from: Operator | '', to: Operator): void => {
    const typed = from && from !== 'exists' ? OPERANDS[from].codec.show(condition[from]) : '';
    const operand = to === 'exists' || (OPERANDS[to].codec.read(typed) ?? '');
    set(path, withValue(withValue(condition, [from], undefined), [to], operand));
  };
  const labels = condition.exists === false ? { ...OPERATORS, exists: 'does not exist' } : OPERATORS;
  return (
    <div class="columns">
      <Text path={[...path, 'value']} label="Value" bare required code suggestions={eventNames} />
      {(used.length > 0 ? used : ['' as const]).flatMap((operator, index) => [
        <Picker
          key={index}
          bare
          label="Comparison"
          value={operator}
          options={including(choicesOf(labels), operator)}
          onChange={(next) => change(operator, next as Operator)}
        />,
        operator && operator !== 'exists' && (
          <Text
            key={operator}
            path={[...path, operator]}
            label="Compare with"
            bare
            required
            {...OPERANDS[operator]}
          />
        ),
      ])}
    </div>
  );
}

function Condition({ path, onRemove }: { path: Path; onRemove(): void }): JSX.Element {
  const { get, set, eventNames } = useForm();
  const { id, messages } = usePlace({ path, label: 'Condition' });
  let inner = path;
  while (isObject(get([...inner, 'not']))) inner = [...inner, 'not'];
  const negated = (inner.length - path.length) % 2 === 1;
  const condition = get(inner) as Json;
  const subject = keyAmong(condition, Object.keys(SUBJECTS) as Subject[]) ?? '';
  const own = [...inner, subject];
  return (
    <div class="card stack" id={id} role="group" aria-label="Condition">
      <div class="condition-head">
        <Picker
          bare
          label="If or unless"
          value={negated ? 'unless' : 'if'}
          options={choicesOf({ if: 'If', unless: 'Unless' })}
          onChange={() => set(path, negated ? condition : { not: condition })}
        />
        <Picker
          bare
          label="What to check"
          value={subject}
          options={including(choicesOf(SUBJECTS), subject)}
          onChange={(next) => set(inner, freshCondition(next as Subject))}
        />
        <IconButton icon="close" label="Remove this condition" onClick={onRemove} />
      </div>
      {subject === 'value' && <Comparison path={inner} />}
      {subject === 'between' && <Text path={own} label="Hours" bare required placeholder="09:00-17:00" />}
      {subject === 'computer' && (
        <Text path={own} label="Computer" bare required placeholder="Its host name" />
      )}
      {subject === 'command' && <CommandLine path={own} values={eventNames} />}
      {subject === 'shell' && <Script path={own} />}
      {subject === 'shell' && <Environment path={inner} values={eventNames} />}
      {subject === 'any' && <Conditions path={own} add="Add an alternative" />}
      <Messages messages={messages} />
    </div>
  );
}

function Conditions({ path, add }: { path: Path; add: string }): JSX.Element {
  const { get, set } = useForm();
  const conditions = listFrom(get(path));
  const remove = (index: number): void => {
    // The button that has the focus is about to go.
    focusWithin(document.getElementById(`add:${path.join('.')}`));
    set(path, conditions.toSpliced(index, 1));
  };
  return (
    <>
      {conditions.map((_, index) => (
        <Condition key={index} path={[...path, index]} onRemove={() => remove(index)} />
      ))}
      <div id={`add:${path.join('.')}`}>
        <Button
          secondary
          repeats
          icon="add"
          onClick={() => set(path, [...conditions, freshCondition('value')])}
        >
          {add}
        </Button>
      </div>
    </>
  );
}

export function OnlyWhen(): JSX.Element {
  const count = listFrom(useForm().get(['only_when'])).length;
  return (
    <Section path={['only_when']} title="Only When" icon="filter">
      {count > 1 && <p class="hint">All of these must hold.</p>}
      <Conditions path={['only_when']} add="Add a condition" />
    </Section>
  );
}
