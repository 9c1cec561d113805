import type { JSX } from 'preact';
import type { Json, JsonObject } from '../../../src/schema/json.ts';
import { describeAction, describeCondition } from '../../../src/schema/sentence.ts';
import { stepNamesOf } from '../../../src/schema/value-names.ts';
import { capitalised } from '../../../src/schema/words.ts';
import { Button, IconButton, Link } from '../../controls/index.ts';
import { useForm } from '../draft/context.ts';
import { keyAmong, listFrom, valueAt, withValue, type Path } from '../draft/paths.ts';
import { choicesOf, Picker } from '../fields/choice.tsx';
import { focusWithin } from '../fields/problems.tsx';
import { Text } from '../fields/text.tsx';
import { host } from '../host.ts';
import { usePromptValues } from './models.tsx';

const PATH = ['do', 'steps'];
const ADD_BUTTON = 'add-step';

const KINDS = {
  command: 'Run a command',
  shell: 'Run a shell script',
  ask: 'Ask a model',
  agent: 'Give the job to an agent',
  http: 'Send a web request',
};
type Kind = keyof typeof KINDS;

/** The one setting of a step that people adjust. */
const MAIN_TEXTS: Record<Kind, { path: Path; label: string; rows?: number; code?: boolean }> = {
  command: { path: ['command'], label: 'Command', code: true },
  shell: { path: ['shell'], label: 'Script', rows: 3, code: true },
  ask: { path: ['ask', 'prompt'], label: 'Prompt', rows: 4 },
  agent: { path: ['agent', 'instructions'], label: 'Instructions', rows: 4 },
  http: { path: ['http', 'url'], label: 'URL' },
};

const idOf = (step: Json | undefined): string => String(valueAt(step, ['id']) ?? '');

export function newStep(others: Json[]): JsonObject {
  let number = others.length + 1;
  while (others.map(idOf).includes(`step${number}`)) number++;
  return { id: `step${number}`, command: '' };
}

function StepCard({ steps, index }: { steps: Json[]; index: number }): JSX.Element {
  const { set, automation } = useForm();
  const path = [...PATH, index];
  const step = steps[index]!;
  const kind = keyAmong(step, Object.keys(KINDS) as Kind[]);
  const main = kind && typeof valueAt(step, MAIN_TEXTS[kind].path) === 'string' && MAIN_TEXTS[kind];
  const earlier = steps.slice(0, index).flatMap((other) => stepNamesOf(idOf(other)));
  const values = [...earlier, ...usePromptValues()];
  const checked = automation?.do?.steps?.[index];
  const conditions = checked?.if?.map((condition) => describeCondition(condition)).join(' and ');
  const change = (next: Kind): unknown =>
    set(path, withValue(withValue(step, [kind!], undefined), MAIN_TEXTS[next].path, ''));
  const remove = (): void => {
    // The button that has the focus is about to go.
    focusWithin(document.getElementById(ADD_BUTTON));
    set(PATH, steps.toSpliced(index, 1));
  };
  return (
    <div class="card stack" role="group" aria-label={`Step ${index + 1}`}>
      <div class="step-head">
        <Text path={[...path, 'id']} label="Step name" bare required code />
        {kind && (
          <Picker bare label="What the step does" value={kind} options={choicesOf(KINDS)} onChange={change} />
        )}
        <IconButton
          icon="arrow-up"
          label="Move this step up"
          disabled={index === 0}
          onClick={() => set(PATH, steps.toSpliced(index - 1, 2, step, steps[index - 1]!))}
        />
        <IconButton icon="close" label="Remove this step" disabled={steps.length === 1} onClick={remove} />
      </div>
      {conditions && <p class="muted">Only if {conditions}</p>}
      {main ? (
        <Text {...main} path={[...path, ...main.path]} required values={values} />
      ) : (
        checked && <p>{capitalised(describeAction(checked))}</p>
      )}
    </div>
  );
}

/** Steps written in place. Their other settings are edited in the file. */
export function Steps(): JSX.Element {
  const { get, set, draft } = useForm();
  const { file } = draft;
  const steps = listFrom(get(PATH));
  return (
    <>
      {steps.map((_, index) => (
        <StepCard key={index} steps={steps} index={index} />
      ))}
      <div id={ADD_BUTTON}>
        <Button secondary icon="add" onClick={() => set(PATH, [...steps, newStep(steps)])}>
          Add a step
        </Button>
      </div>
      <p class="hint">
        Type {'{{steps'} to use an earlier step's result. A step's conditions, loops and retries are set in{' '}
        {file ? <Link onClick={() => host.command('openFile', file.key)}>the file</Link> : 'the file'}.
      </p>
    </>
  );
}
