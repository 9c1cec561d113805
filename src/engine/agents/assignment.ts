import { join } from 'node:path';
import { messageOf } from '../../schema/errors.ts';
import type { Agent } from '../../schema/files/agent.ts';
import type { ActionSettings } from '../../schema/kinds.ts';
import { hostsNamedIn } from '../../schema/own-hosts.ts';
import { listOf } from '../../schema/words.ts';
import type { PreviewContext } from '../actions/action.ts';
import { isInside } from '../definitions/covered-files.ts';
import { baseFolderOf, resolvePath, type Definition } from '../definitions/definition.ts';
import { placesOfKnowledge } from '../definitions/knowledge.ts';
import { realPathOf } from '../definitions/scope-files.ts';
import { asData, startOf } from '../models/outside.ts';
import { renderPrompt, type Brief } from '../models/prompt.ts';
import { RunError } from '../run-error.ts';
import { exists } from '../tools/changes.ts';
import { Confinement } from '../tools/confinement.ts';
import { readContent } from '../tools/content.ts';
import { holdsCredentials } from '../tools/credentials.ts';
import { describeHosts } from '../tools/fetch.ts';
import { LONGEST_MEMORY, recall } from '../tools/memory.ts';
import { namedPaths } from '../tools/named-paths.ts';
import { Permissions } from '../tools/permissions.ts';

type Settings = ActionSettings<'agent'>;

/** An `agent` action and its agent file, put together. */
export interface Assignment {
  /** The agent file's key; empty for the default agent. */
  agentKey: string;
  brief: Brief;
  permissions: Permissions;
}

function foldersOf({ folders = [] }: Settings, context: PreviewContext): string[] {
  const base = baseFolderOf(context.automation.scope);
  const named = namedPaths(folders, context, (path) => resolvePath(base, path));
  try {
    return [context.cwd, ...named.map(({ path, within }) => new Confinement(context, within).readable(path))];
  } catch (error) {
    throw new RunError('invalid_input', `One of "folders" can't be used. ${messageOf(error)}`);
  }
}

function hostsOf(
  settings: Settings,
  agent: Agent | undefined,
  { automation, surroundings }: PreviewContext,
): string[] {
  const { feed, page, stream } = automation.spec.when;
  const texts = [settings.instructions, agent?.instructions, feed?.url, page?.url, stream?.url].flat();
  return [
    ...new Set([...(surroundings.hosts ?? []), ...hostsNamedIn(texts.filter((text) => text !== undefined))]),
  ];
}

async function readKnowledge(
  path: string,
  { file, scope, id }: Definition<Agent>,
  context: PreviewContext,
): Promise<string> {
  const places = placesOfKnowledge(path, { scope, file });
  const real = realPathOf(places.find(exists) ?? places[0]!);
  const home = realPathOf(context.services.home);
  try {
    if (holdsCredentials(real) || (isInside(home, real) && !isInside(join(home, 'agents'), real)))
      throw new Error(`${path} may hold credentials or lies in Unprompted's home, which no model may reach`);
    const content = await readContent(real);
    if (content.type !== 'text') throw new Error(`${path} is an image; use "attach" for those`);
    return `Knowledge from ${path}:\n${content.text}`;
  } catch (error) {
    throw new RunError(
      'invalid_definition',
      `The knowledge of the agent ${id} can't be read. ${messageOf(error)}`,
    );
  }
}

function describeLimits({ files, hosts, patterns, runsAnything }: Permissions): string {
  return [
    `Relative paths start at ${files.cwd}. You may work in ${listOf(files.folders, 'and')}, and fetch from ${describeHosts(hosts)}.`,
    patterns.length > 0 && !runsAnything ? `You may run only: ${patterns.join('; ')}.` : '',
    'If a call is refused, do not look for a way round. Do what you can, and end with a short report that says what is left.',
  ]
    .filter(Boolean)
    .join(' ');
}

export async function assignmentOf(settings: Settings, context: PreviewContext): Promise<Assignment> {
  const { instructions, name, model, attach, returns, tools = [] } = settings;
  const agent = name === undefined ? undefined : context.library.agent(context.scope, name);
  if (name !== undefined && !agent)
    throw new RunError('invalid_definition', `The agent "${name}" is missing, or its file has an error`);
  const files = new Confinement(context, foldersOf(settings, context));
  const permissions = new Permissions(
    [...tools, ...(agent?.spec.tools ?? [])],
    files,
    hostsOf(settings, agent?.spec, context),
  );
  const knowledge = await Promise.all(
    (agent?.spec.knowledge ?? []).map((path) => readKnowledge(path, agent!, context)),
  );
  const remembered = startOf(recall(context), LONGEST_MEMORY);
  const background = [
    describeLimits(permissions),
    renderPrompt(agent?.spec.instructions ?? '', context.values),
    ...knowledge,
    remembered && `Your memory from earlier runs:\n${asData('memory', remembered)}`,
  ];
  const brief = { prompt: instructions, model: model ?? agent?.spec.model, attach, returns, background };
  return { agentKey: agent?.key ?? '', brief, permissions };
}
