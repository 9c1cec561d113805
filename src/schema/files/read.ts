import { checkAutomation } from '../checks/automation.ts';
import { checkConfig } from '../checks/config.ts';
import { checkWorkflow } from '../checks/steps.ts';
import type { Checked, Finding, Problem } from '../problem.ts';
import type { Agent } from './agent.ts';
import { automation, type Automation } from './automation.ts';
import { config, type Config } from './config.ts';
import { readAgent } from './reading/agent-file.ts';
import { linesOf } from './reading/front-matter.ts';
import { YamlSource } from './reading/source.ts';
import { readYaml } from './reading/yaml-file.ts';
import { workflow, type Workflow } from './workflow.ts';

export interface FileKinds {
  automation: Automation;
  workflow: Workflow;
  agent: Agent;
  /** A `.github/agents/*.agent.md`, whose front matter has the editor's own keys too. */
  editorAgent: Agent;
  config: Config;
}
export type FileKind = keyof FileKinds;

function refuseEmpty(text: string, needs: string): { problems: Problem[] } | undefined {
  if (!linesOf(text).every((line) => /^\s*(?:#|$)/.test(line))) return undefined;
  return { problems: [{ message: `The file is empty. ${needs}`, path: [], line: 1, column: 1 }] };
}

const readers: { [Kind in FileKind]: (text: string) => Checked<FileKinds[Kind]> } = {
  automation: (text) =>
    refuseEmpty(text, 'An automation needs "when"') ?? readYaml(automation, text, checkAutomation),
  workflow: (text) =>
    refuseEmpty(text, 'A workflow needs "steps"') ?? readYaml(workflow, text, checkWorkflow),
  agent: (text) => readAgent(text, false),
  editorAgent: (text) => readAgent(text, true),
  config: (text) => readYaml(config, text, checkConfig),
};

/** Gives problems that were found without the text their lines. */
export function locate(text: string, problems: Finding[]): Problem[] {
  if (problems.length === 0) return [];
  const source = new YamlSource(text);
  return problems.map((problem) => source.locate(problem));
}

/** Checks everything that a file's own text can show. The engine loads this module on first use. */
export function readDefinition<Kind extends FileKind>(kind: Kind, text: string): Checked<FileKinds[Kind]> {
  return readers[kind](text);
}
