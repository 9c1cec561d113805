import type { JSX } from 'preact';
import type { Step } from '../../../src/schema/files/action.ts';
import type { WorkflowInput } from '../../../src/schema/files/workflow.ts';
import { isObject } from '../../../src/schema/json.ts';
import { describeAction } from '../../../src/schema/sentence.ts';
import { loneName } from '../../../src/schema/template.ts';
import { Dropdown, Link } from '../../controls/index.ts';
import { useForm, useKindSwitch } from '../draft/context.ts';
import { inReach } from '../draft/workflows.ts';
import { including } from '../fields/choice.tsx';
import { prose, typed, word } from '../fields/codecs.ts';
import { Field, Fold } from '../fields/layout.tsx';
import { Text } from '../fields/text.tsx';
import { host } from '../host.ts';

const PATH = ['do', 'workflow'];

function Input({ name, input }: { name: string; input: WorkflowInput | undefined }): JSX.Element {
  const { get, set, valueNames } = useForm();
  const path = [...PATH, 'inputs', name];
  const values = valueNames.map((value) => ({ value: value.name, label: value.name }));
  const bound = loneName(prose.show(get(path)));
  const bind = (
    <Dropdown
      label={`Bind ${name} to…`}
      value={values.find(({ value }) => value === bound)?.value ?? ''}
      options={[{ value: '', label: 'Bind to…' }, ...values]}
      onChange={(value) => set(path, value ? `{{${value}}}` : undefined)}
    />
  );
  const needed = input?.required && input.default === undefined;
  const facts = input && `${needed ? 'Required' : 'Optional'} ${input.type}. ${input.description ?? ''}`;
  return (
    <Text
      path={path}
      label={name}
      codec={input?.type === 'string' ? prose : typed}
      values={valueNames}
      placeholder={input?.default === undefined ? 'Not set' : typed.show(input.default)}
      hint={facts}
      beside={bind}
    />
  );
}

function StepList({ steps }: { steps: Step[] }): JSX.Element {
  return (
    <ol class="card">
      {steps.map((step) => (
        <li key={step.id}>
          <strong>{step.id}</strong>: {describeAction(step)}
        </li>
      ))}
    </ol>
  );
}

export function Workflow(): JSX.Element {
  const { get, workflows, draft } = useForm();
  const name = word.show(get([...PATH, 'name']));
  const switchTo = useKindSwitch(PATH, name);
  const reachable = inReach(workflows, draft.scope);
  const chosen = reachable.find(([reference, { key }]) => name === reference || name === key)?.[1];
  const options = reachable.map(([value, { workflow }]) => ({ value, label: workflow?.name ?? value }));
  const inputs = chosen?.workflow?.inputs ?? {};
  const given = get([...PATH, 'inputs']);
  const names = new Set([...Object.keys(inputs), ...Object.keys(isObject(given) ? given : {})]);
  const hint = chosen?.workflow?.description ?? (
    <Link onClick={() => host.command('newWorkflow')}>Create a workflow</Link>
  );
  return (
    <>
      <Field path={[...PATH, 'name']} label="Workflow" missing={name === ''} hint={hint}>
        {(control) => (
          <Dropdown
            {...control}
            value={name}
            options={including(options, name)}
            onChange={(next) => switchTo(next, { name: next })}
          />
        )}
      </Field>
      {chosen?.workflow && <StepList steps={chosen.workflow.steps} />}
      {chosen?.drafted && (
        <Fold name="drafted" title="This workflow is saved with the automation. Read it in full">
          <pre>{chosen.text}</pre>
        </Fold>
      )}
      {[...names].map((input) => (
        <Input key={input} name={input} input={inputs[input]} />
      ))}
    </>
  );
}
