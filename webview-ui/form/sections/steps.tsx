import type { JSX } from 'preact';
import type { Json, JsonObject } from '../../../src/schema/json.ts';
import { describeAction, describeCondition } from '../../../src/schema/sentence.ts';
import { stepNamesOf } from '../../../src/schema/value-names.ts';
import { capitalised } from '../../../src/schema/words.ts';
import { Button, IconButton, Link, useKept } from '../../controls/index.ts';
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

const cardId = (index: number): string => `step-${index}`;
const idOf = (step: Json | undefined): string => String(valueAt(step, ['id']) ?? '');

export function newStep(others: Json[]): JsonObject {
  let number = others.length + 1;
  while (others.map(idOf).includes(`step${number}`)) number++;
  return { id: `step${number}`, command: '' };
}

interface CardProps {
  steps: Json[];
  index: number;
  /** Shelves the step's action, and gives what it had for the `next` kind before. */
  swap(step: Json, kind: Kind, next: Kind): Json | undefined;
}

function StepCard({ steps, index, swap }: CardProps): JSX.Element {
  const { set, automation } = useForm();
  const path = [...PATH, index];
  const step = steps[index]!;
  const kind = keyAmong(step, Object.keys(KINDS) as Kind[]);
  const main = kind && typeof valueAt(step, MAIN_TEXTS[kind].path) === 'string' && MAIN_TEXTS[kind];
  const earlier = steps.slice(0, index).flatMap((other) => stepNamesOf(idOf(other)));
  const values = [...earlier, ...usePromptValues()];
  const checked = automation?.do?.steps?.[index];
  const conditions = checked?.if?.map((condition) => describeCondition(condition)).join(' and ');
  const change = (next: Kind): void => {
    const action = swap(step, kind!, next) ?? withValue(undefined, MAIN_TEXTS[next].path.slice(1), '');
    set(path, withValue(withValue(step, [kind!], undefined), [next], action));
  };
  const moveUp = (): void => {
    // The cards stay where they are and trade their content, so the focus has to follow.
    focusWithin(document.getElementById(cardId(index - 1)));
    set(PATH, steps.toSpliced(index - 1, 2, step, steps[index - 1]!));
  };
  const remove = (): void => {
    // The button that has the focus is about to go.
    focusWithin(document.getElementById(ADD_BUTTON));
    set(PATH, steps.toSpliced(index, 1));
  };
  return (
    <div class="card stack" id={cardId(index)} role="group" aria-label={`Step ${index + 1}`}>
      <div class="step-head">
        <span class="step-number" aria-hidden="true">
          {index + 1}
        </span>
        <Text path={[...path, 'id']} label="Step name" placeholder="Its name" bare required code />
        {kind && (
          <Picker bare label="What the step does" value={kind} options={choicesOf(KINDS)} onChange={change} />
        )}
        <IconButton icon="arrow-up" label="Move this step up" disabled={index === 0} onClick={moveUp} />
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
  // By the step's name, since its place can change.
  const [shelved, setShelved] = useKept<JsonObject>('step kinds', {});
  const swap: CardProps['swap'] = (step, kind, next) => {
    setShelved({ ...shelved, [`${kind} ${idOf(step)}`]: valueAt(step, [kind]) });
    return shelved[`${next} ${idOf(step)}`];
  };
  return (
    <>
      {steps.map((_, index) => (
        <StepCard key={index} steps={steps} index={index} swap={swap} />
      ))}
      <div id={ADD_BUTTON}>
        <Button secondary repeats icon="add" onClick={() => set(PATH, [...steps, newStep(steps)])}>
          Add a step
        </Button>
      </div>
      <p class="hint">
        Type <code>{'{{steps'}</code> to use an earlier step's result. A step's model, tools, conditions,
        loops and retries are set in{' '}
        {file ? <Link onClick={() => host.command('openFile', file.key)}>the file</Link> : 'the file'}.
      </p>
    </>
  );
}
