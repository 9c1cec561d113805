import { parse } from 'yaml';
import type * as z from 'zod';
import { messageOf } from '../errors.ts';
import type { Checked, Finding, Problem } from '../problem.ts';
import { agentFrontMatter, type Agent } from './agent.ts';
import { automation, type Automation } from './automation.ts';
import { config, type Config } from './config.ts';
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

function readYaml<Value>(schema: z.ZodType<Value>, text: string): Checked<Value> {
  try {
    const result = schema.safeParse(parse(text) ?? {});
    if (result.success) return { value: result.data };
    return {
      problems: result.error.issues.map(({ path, message }) => ({
        message: `${path.join('.')}: ${message}`,
        path: path as string[],
        line: 1,
        column: 1,
      })),
    };
  } catch (error) {
    return { problems: [{ message: messageOf(error), path: [], line: 1, column: 1 }] };
  }
}

function readAgent(text: string): Checked<Agent> {
  const [, head = '', body = text] = /^---\r?\n([^]*?)^---\s*$([^]*)/m.exec(text) ?? [];
  const checked = readYaml(agentFrontMatter, head);
  return checked.value ? { value: { ...checked.value, instructions: body.trim() } } : checked;
}

const readers: { [Kind in FileKind]: (text: string) => Checked<FileKinds[Kind]> } = {
  automation: (text) => readYaml(automation, text),
  workflow: (text) => readYaml(workflow, text),
  agent: readAgent,
  editorAgent: readAgent,
  config: (text) => readYaml(config, text),
};

/** Gives problems that were found without the text their lines. */
export function locate(_text: string, problems: Finding[]): Problem[] {
  return problems.map((problem) => ({ ...problem, line: 1, column: 1 }));
}

/** Checks everything that a file's own text can show. The engine loads this module on first use. */
export function readDefinition<Kind extends FileKind>(kind: Kind, text: string): Checked<FileKinds[Kind]> {
  return readers[kind](text);
}
