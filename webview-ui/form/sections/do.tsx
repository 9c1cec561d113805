import type { ComponentType, JSX } from 'preact';
import type { Json } from '../../../src/schema/json.ts';
import { ACTION_KINDS, type ActionKind } from '../../../src/schema/kinds.ts';
import { useForm, useKindSwitch } from '../draft/context.ts';
import { keyAmong } from '../draft/paths.ts';
import { surroundingsFor } from '../draft/surroundings.ts';
import { useAnswer } from '../draft/use-answer.ts';
import { Flag, Picker, Select } from '../fields/choice.tsx';
import { commas, json } from '../fields/codecs.ts';
import { Columns, Fold, Section } from '../fields/layout.tsx';
import { FolderPath, Text } from '../fields/text.tsx';
import { host } from '../host.ts';
import { CommandLine, Environment, Request, Script, VALUES_HINT } from './commands.tsx';
import { AgentAdvanced, AskAdvanced, useAgents, usePromptValues } from './models.tsx';
import { newStep, Steps } from './steps.tsx';
import { Workflow } from './workflow.tsx';

interface ActionForm {
  label: string;
  /** `task` is what a model was to be told, which carries over between `ask` and `agent`. */
  fresh(task: Json): Json;
  Fields: ComponentType;
  Advanced?: ComponentType;
}

function Task(): JSX.Element {
  const labels = useAnswer(() => host.taskLabels(), []).value ?? [];
  return <Text path={['do', 'task']} label="Task" required suggestions={labels.map((name) => ({ name }))} />;
}

function EditorCommand(): JSX.Element {
  const path = ['do', 'editor_command'];
  return (
    <>
      <Text
        path={[...path, 'command']}
        label="Command id"
        required
        code
        placeholder="workbench.action.files.saveAll"
      />
      <Text
        path={[...path, 'args']}
        label="Arguments"
        codec={json}
        rows={2}
        code
        values={useForm().valueNames}
        hint="A JSON list."
      />
    </>
  );
}

const ProcessInput = (): JSX.Element => <Environment path={['do']} values={useForm().valueNames} />;

const ACTIONS: Record<ActionKind, ActionForm> = {
  ask: {
    label: 'Ask a model',
    fresh: (prompt) => ({ prompt }),
    Fields: () => (
      <Text
        path={['do', 'ask', 'prompt']}
        label="Prompt"
        required
        rows={4}
        values={usePromptValues()}
        hint={VALUES_HINT}
      />
    ),
    Advanced: AskAdvanced,
  },
  agent: {
    label: 'Give the job to an agent, which can use tools',
    fresh: (instructions) => ({ instructions }),
    Fields: () => (
      <Text
        path={['do', 'agent', 'instructions']}
        label="Instructions"
        required
        rows={4}
        values={usePromptValues()}
        hint={VALUES_HINT}
      />
    ),
    Advanced: AgentAdvanced,
  },
  command: {
    label: 'Run a command',
    fresh: () => '',
    Fields: () => <CommandLine path={['do', 'command']} values={useForm().valueNames} />,
    Advanced: ProcessInput,
  },
  shell: {
    label: 'Run a shell script',
    fresh: () => '',
    Fields: () => <Script path={['do', 'shell']} />,
    Advanced: ProcessInput,
  },
  workflow: { label: 'Run a workflow', fresh: () => ({ name: '' }), Fields: Workflow },
  steps: { label: 'Run several steps', fresh: () => [newStep([])], Fields: Steps, Advanced: ProcessInput },
  http: {
    label: 'Send a web request',
    fresh: () => ({ url: '' }),
    Fields: () => <Request path={['do', 'http']} values={useForm().valueNames} />,
  },
  task: { label: 'Run a task', fresh: () => '', Fields: Task },
  editor_command: { label: 'Run an editor command', fresh: () => ({ command: '' }), Fields: EditorCommand },
};

const PassOn = (): JSX.Element => <p class="hint">The event's own text becomes the result.</p>;

function Surroundings(): JSX.Element {
  const { valueNames } = useForm();
  const agents = [{ value: '', label: 'The shared secrets' }, ...useAgents()];
  return (
    <>
      <FolderPath
        path={['do', 'cwd']}
        label="Working folder"
        values={valueNames}
        placeholder="The watched folder, the workspace, or one of its own"
      />
      <Columns>
        <Text
          path={['do', 'hosts']}
          label="Other hosts it may reach"
          codec={commas}
          placeholder="example.com, or * for any"
        />
        <Select path={['do', 'run_as']} label="Use the secrets of" options={agents} fallback="" />
      </Columns>
      <Flag path={['do', 'worktree']} label="Run in a fresh git worktree" />
    </>
  );
}

export function Do(): JSX.Element {
  const { get } = useForm();
  const kind = keyAmong(get(['do']), ACTION_KINDS);
  const switchTo = useKindSwitch(['do'], kind ?? 'none');
  const { Fields = PassOn, Advanced }: Partial<ActionForm> = kind ? ACTIONS[kind] : {};
  const options = (Object.keys(ACTIONS) as ActionKind[]).map((value) => ({
    value,
    label: ACTIONS[value].label,
  }));
  const change = (next: ActionKind | 'none'): void => {
    const task = get(['do', 'ask', 'prompt']) ?? get(['do', 'agent', 'instructions']) ?? '';
    const fresh =
      next === 'none'
        ? undefined
        : { [next]: ACTIONS[next].fresh(task), ...surroundingsFor(next, get(['do'])) };
    switchTo(next, fresh);
  };
  return (
    <Section path={['do']} title="Do" icon="play">
      <Picker
        bare
        label="Action"
        value={kind ?? 'none'}
        options={[...options, { value: 'none', label: 'Nothing: just pass the event on' }]}
        onChange={change}
      />
      <Fields />
      {kind && (
        <Fold name="do">
          {Advanced && <Advanced />}
          <Surroundings />
        </Fold>
      )}
    </Section>
  );
}
