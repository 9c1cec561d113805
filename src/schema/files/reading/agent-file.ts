/** Agents: Markdown instructions, after optional front matter. */
import * as z from 'zod';
import { checkTools } from '../../checks/tools.ts';
import { SECRET_IN_PROMPT } from '../../checks/values.ts';
import { stringsIn } from '../../json.ts';
import { READ_ONLY_TOOLS } from '../../kinds.ts';
import { fold } from '../../nearest.ts';
import type { Checked } from '../../problem.ts';
import { secretsIn } from '../../template.ts';
import { agentFrontMatter, type Agent } from '../agent.ts';
import { untypedJson } from '../fields.ts';
import { linesOf, splitFrontMatter } from './front-matter.ts';
import { readYaml } from './yaml-file.ts';

type FrontMatter = Omit<Agent, 'instructions'>;

const READING = ['read_file', 'list_files', 'search_files'];
/**
 * Ours for the editor's tools. Its terminal and MCP tools have none: there they ask before they act, and
 * here nobody would be asked.
 */
const EDITOR_TOOLS: [RegExp, readonly string[]][] = [
  [/^(?:read|search|codebase|usages|grep|glob|filesearch|textsearch|listdirectory)(?:\/|$)/, READING],
  [/^(?:web|fetch|webfetch)(?:\/|$)/, ['fetch']],
  [/^(?:edit|editfiles?|write|multiedit|createfile|writefile)(?:\/|$)/, ['write_file', 'edit_file']],
];

function toolsFor(editorName: string): readonly string[] {
  const name = fold(editorName);
  return READ_ONLY_TOOLS.filter((tool) => fold(tool) === name)
    .flatMap<string>((tool) => tool)
    .concat(EDITOR_TOOLS.find(([names]) => names.test(name))?.[1] ?? []);
}

/** The editor shows models as `Name (vendor)`, and takes a list in order of preference. */
function modelFor(editorName: string | undefined): string | undefined {
  const name = editorName?.replace(/\([^()]*\)\s*$/, '').trim();
  if (!name || name === 'inherit') return undefined;
  if (name.toLowerCase() === 'auto') return 'auto';
  return name.includes('/') ? name : `editor/${name}`;
}

const editorFrontMatter = z.record(z.string(), untypedJson).transform((given): FrontMatter => {
  const texts = (key: string): string[] =>
    stringsIn(Object.entries(given).find(([name]) => fold(name) === key)?.[1]);
  const tools = [
    ...new Set(
      texts('tools')
        .flatMap((names) => names.split(','))
        .flatMap(toolsFor),
    ),
  ];
  const settings = {
    name: texts('name')[0],
    description: texts('description')[0],
    model: modelFor(texts('model')[0]),
    tools: tools.length > 0 ? tools : undefined,
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value));
});

export function readAgent(given: string, isEditors: boolean): Checked<Agent> {
  const lines = linesOf(given);
  const fail = (message: string, index: number): Checked<Agent> => ({
    problems: [{ message, path: [], line: index + 1, column: 1 }],
  });
  if (given.trim() === '') return fail("The file is empty. Write the agent's instructions in it", 0);
  const parts = splitFrontMatter(given);
  if (parts.problems) return parts;
  const { head, body } = parts.value;
  const checked = readYaml<FrontMatter>(isEditors ? editorFrontMatter : agentFrontMatter, head, ({ tools }) =>
    checkTools(tools, ['tools']),
  );
  if (checked.problems) return checked;
  const secret = lines.findIndex((line) => secretsIn(line).length > 0);
  if (secret >= 0) return fail(SECRET_IN_PROMPT, secret);
  return { value: { ...checked.value, instructions: body } };
}
