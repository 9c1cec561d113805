import type { JSX } from 'preact';
import { isObject, type Json } from '../../../src/schema/json.ts';
import { CHANGING_TOOLS, READ_ONLY_TOOLS, VALUE_TYPES } from '../../../src/schema/kinds.ts';
import { listOf } from '../../../src/schema/words.ts';
import { Checkbox, Link } from '../../controls/index.ts';
import { useForm } from '../draft/context.ts';
import { listFrom, type Path } from '../draft/paths.ts';
import { inReach } from '../draft/workflows.ts';
import { Flag, Select } from '../fields/choice.tsx';
import { argumentLines, commas, lines, pairs, type Codec } from '../fields/codecs.ts';
import { Columns, Field } from '../fields/layout.tsx';
import { Text } from '../fields/text.tsx';
import { host } from '../host.ts';

const TOOLS_PATH = ['do', 'agent', 'tools'];
const TOOL_LABELS: Record<string, string> = {
  read_file: 'Read files',
  list_files: 'List files',
  search_files: 'Search files',
  fetch: 'Fetch web pages',
  memory: 'Remember between runs',
  write_file: 'Write files',
  edit_file: 'Edit files',
  move_file: 'Move files',
  delete_file: 'Delete files',
  run: 'Run any command',
  schedule_next_run: 'Schedule its next run',
} satisfies Record<(typeof READ_ONLY_TOOLS | typeof CHANGING_TOOLS)[number], string>;

const acpLines: Codec = { ...argumentLines, read: (text) => (text ? argumentLines.read(text) : undefined) };

/** Prompts can't hold secrets, so none is offered. */
export function usePromptValues(): ReturnType<typeof useForm>['valueNames'] {
  return useForm().valueNames.filter(({ name }) => !name.startsWith('secrets.'));
}

function ModelPicker({ path }: { path: Path }): JSX.Element {
  const options = [
    { value: '', label: 'The default model' },
    { value: 'auto', label: 'Automatic: one that suits each run' },
    ...useForm().models.map(({ id, label }) => ({
      value: id,
      label: id.endsWith(label) ? id : `${label} (${id})`,
    })),
  ];
  const hint = (
    <>
      Your editor's models and Ollama's are found by themselves.{' '}
      <Link onClick={() => host.command('manageSecrets')}>Add an API key</Link> or{' '}
      <Link onClick={() => host.command('openConfig')}>another provider</Link>.
    </>
  );
  return <Select path={path} label="Model" options={options} fallback="" hint={hint} />;
}

function Exchange({ path }: { path: Path }): JSX.Element {
  return (
    <Columns>
      <Text
        path={[...path, 'attach']}
        label="Attach files"
        codec={lines}
        rows={2}
        values={usePromptValues()}
        hint="Text, PDF or images, one to a line."
      />
      <Text
        path={[...path, 'returns']}
        label="Answer with these fields"
        codec={pairs}
        rows={2}
        code
        placeholder="price: number"
        hint={`Each is a ${listOf(VALUE_TYPES, 'or')}.`}
      />
    </Columns>
  );
}

function Tools(): JSX.Element {
  const { get, set, offers } = useForm();
  const written = get(TOOLS_PATH);
  const grants = listFrom(typeof written === 'string' ? commas.read(written) : written);
  const names = grants.filter((grant) => typeof grant === 'string');
  const grant = (next: Json[]): Json | undefined => (next.length > 0 ? next : undefined);
  const changing = [...new Set([...CHANGING_TOOLS, ...offers.toolServers, ...names])].filter(
    (name) => !READ_ONLY_TOOLS.some((tool) => tool === name),
  );
  const toggle = (name: string, checked: boolean): void =>
    void set(TOOLS_PATH, grant(checked ? [...grants, name] : grants.filter((other) => other !== name)));
  const patterns: Codec = {
    show: () => lines.show(grants.filter(isObject).map(({ run }) => run ?? '')),
    read: (text) => grant([...names, ...listFrom(lines.read(text)).map((run) => ({ run }))]),
  };
  return (
    <>
      <div class="field" role="group" aria-label="Tools that only read">
        <div class="label">Tools that only read (always on)</div>
        <div class="flags always-on">
          {READ_ONLY_TOOLS.map((name) => (
            <Checkbox key={name} checked disabled onChange={() => {}}>
              {TOOL_LABELS[name]}
            </Checkbox>
          ))}
        </div>
      </div>
      <Field path={TOOLS_PATH} label="Tools that change things" hint="Nobody is asked before these are used.">
        {({ label }) => (
          <div class="flags" role="group" aria-label={label}>
            {changing.map((name) => (
              <Checkbox
                key={name}
                checked={names.includes(name)}
                onChange={(checked) => toggle(name, checked)}
              >
                {TOOL_LABELS[name] ?? name}
              </Checkbox>
            ))}
          </div>
        )}
      </Field>
      <Text
        path={TOOLS_PATH}
        label="Commands it may run"
        codec={patterns}
        rows={2}
        code
        placeholder="git log *"
        hint="One to a line. * stands for any arguments."
      />
    </>
  );
}

export function AskAdvanced(): JSX.Element {
  return (
    <>
      <ModelPicker path={['do', 'ask', 'model']} />
      <Exchange path={['do', 'ask']} />
    </>
  );
}

export function useAgents(): { value: string; label: string }[] {
  const { offers, draft } = useForm();
  const agents = offers.library.filter(({ kind }) => kind === 'agent');
  return inReach(agents, draft.scope).map(([value, { name }]) => ({ value, label: name }));
}

export function AgentAdvanced(): JSX.Element {
  const path = ['do', 'agent'];
  const { get } = useForm();
  const agents = [{ value: '', label: 'None: just these instructions' }, ...useAgents()];
  const acp = [...path, 'acp'];
  const untrusted = [path, ['do'], []].map((owner) => [...owner, 'allow_untrusted_input']);
  return (
    <>
      <ModelPicker path={[...path, 'model']} />
      <Columns>
        <Select path={[...path, 'name']} label="Agent" options={agents} fallback="" />
        <Text
          path={acp}
          label="Or an installed coding agent"
          code
          placeholder="Its ACP command"
          {...(Array.isArray(get(acp)) && { codec: acpLines, rows: 2 })}
        />
      </Columns>
      <Tools />
      <Text
        path={[...path, 'folders']}
        label="Other folders it may use"
        codec={lines}
        rows={2}
        hint="One to a line, besides the working folder."
      />
      <Exchange path={path} />
      <Flag
        path={untrusted.find((place) => get(place) !== undefined) ?? untrusted[0]!}
        label="Allow outside text together with any command or host"
        hint="A page, feed or webhook could then talk the agent into running or sending anything."
      />
    </>
  );
}
