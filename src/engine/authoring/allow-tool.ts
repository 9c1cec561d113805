import { isMap, isSeq, parseDocument, type Pair } from 'yaml';
import { UserError } from '../../schema/errors.ts';
import type { Action, Step, ToolGrant } from '../../schema/files/action.ts';
import { keyText } from '../../schema/files/reading/source.ts';
import { fold } from '../../schema/nearest.ts';
import type { Path } from '../../schema/problem.ts';
import type { Services } from '../services.ts';
import { applyFix, filesOf, type EditableFile } from './change.ts';
import { savedLike } from './saved-like.ts';

const RUNS_SEARCHED = 20;

interface AgentPlace {
  file: EditableFile;
  /** Leads to its `agent` key. */
  path: Path;
  step?: string;
  tools: ToolGrant[];
}

function agentsIn(file: EditableFile): AgentPlace[] {
  const visit = (action: Action & Partial<Step>, path: Path): AgentPlace[] => [
    ...(action.agent
      ? [{ file, path: [...path, 'agent'], step: action.id, tools: action.agent.tools ?? [] }]
      : []),
    ...(action.steps ?? []).flatMap((step, index) => visit(step, [...path, 'steps', index])),
  ];
  return file.kind === 'workflow'
    ? visit({ steps: file.checked.value?.steps }, [])
    : visit(file.checked.value?.do ?? {}, ['do']);
}

/** The ids of the steps that were refused this tool, in the newest run where any was. */
function refusedSteps({ runs }: Services, key: string, tool: string): string[] {
  const name = tool.replace(/^run:.*/s, 'run').replace('/', '__');
  for (const run of runs.history({ automation: key, limit: RUNS_SEARCHED })) {
    const entries = runs.parts.entries(run);
    const calls = entries.flatMap((entry) =>
      entry.type === 'tool_call' && entry.name.replace('/', '__') === name ? `${entry.step} ${entry.id}` : [],
    );
    const steps = entries
      .filter(
        (entry) =>
          entry.type === 'tool_result' &&
          entry.outcome === 'refused' &&
          calls.includes(`${entry.step} ${entry.id}`),
      )
      .map(({ step = '' }) => step.replace(/^.*\/|\[\d+\]$/g, ''));
    if (steps.length > 0) return steps;
  }
  return [];
}

const pairOf = (map: unknown, key: string): Pair | undefined =>
  isMap(map) ? map.items.find((pair) => fold(keyText(pair.key)) === key) : undefined;

function withTool({ file, path, tools }: AgentPlace, grant: ToolGrant): string {
  const document = parseDocument(file.text);
  const agent = path.reduce<unknown>(
    (node, step) =>
      typeof step === 'string' ? pairOf(node, step)?.value : isSeq(node) ? node.items[step] : node,
    document.contents,
  );
  if (!isMap(agent)) throw new UserError(`That agent is an alias, so add the tool by hand in ${file.file}`);
  const listed = pairOf(agent, 'tools');
  if (isSeq(listed?.value)) listed.value.add(document.createNode(grant, { flow: true }));
  else agent.set(listed?.key ?? 'tools', document.createNode([...tools, grant], { flow: true }));
  const padsLists = /\[ \S/.test(file.text);
  return savedLike(
    file.text,
    document.toString({ lineWidth: 0, flowCollectionPadding: padsLists || file.text.includes('{ ') }),
  );
}

/** `tool` is as a notice names it: `write_file`, `SERVER/TOOL`, or `run: git status` for one command. */
export async function allowTool(services: Services, ref: string, tool: string): Promise<void> {
  const { key, id } = services.automations.find(ref).source;
  const command = /^run:\s*(.+)$/s.exec(tool)?.[1];
  const grant = command ? { run: command } : tool;
  const agents = filesOf(services, key).flatMap(agentsIn);
  if (agents.length === 0) throw new UserError(`"${id}" runs no agent, or its file has an error`, 'usage');
  const refused = agents.length > 1 ? refusedSteps(services, key, tool) : undefined;
  const [agent, other] = agents.filter(({ step }) => !refused || refused.includes(step ?? ''));
  if (!agent || other)
    throw new UserError(`"${id}" runs several agents. Add ${tool} to the tools of the one that needs it`);
  if (agent.tools.some((listed) => JSON.stringify(listed) === JSON.stringify(grant))) return;
  await applyFix(services, {
    key,
    file: agent.file.file,
    before: agent.file.text,
    after: withTool(agent, grant),
  });
}
