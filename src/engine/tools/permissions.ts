import { joinCommand, splitCommand } from '../../schema/command-line.ts';
import type { ToolGrant } from '../../schema/files/action.ts';
import { READ_ONLY_TOOLS } from '../../schema/kinds.ts';
import { listOf } from '../../schema/words.ts';
import type { Confinement } from './confinement.ts';
import { serversIn } from './mcp-settings.ts';
import { Refusal } from './refusal.ts';
import { checkFreeArgument, freeArguments } from './run-rule.ts';

/** What one agent may do. Our own tools and a coding agent's requests are judged by the same rules. */
export class Permissions {
  readonly patterns: string[];
  private readonly named: Set<string>;

  constructor(
    grants: ToolGrant[],
    readonly files: Confinement,
    readonly hosts: string[],
  ) {
    this.named = new Set([...READ_ONLY_TOOLS, ...grants.filter((grant) => typeof grant === 'string')]);
    this.patterns = grants.flatMap((grant) => (typeof grant === 'string' ? [] : grant.run));
  }

  get listed(): string[] {
    return [...this.named, ...this.patterns.map((pattern) => `run: ${pattern}`)];
  }

  get readOnly(): boolean {
    return this.listed.length === READ_ONLY_TOOLS.length;
  }

  get runsAnything(): boolean {
    return this.named.has('run');
  }

  get servers(): string[] {
    return serversIn([...this.named]);
  }

  /** `tool` is a built-in one, or `SERVER/TOOL`. */
  allows(tool: string): boolean {
    if (tool === 'run' && this.patterns.length > 0) return true;
    return this.named.has(tool) || this.named.has(tool.replace(/\/.*/, '/*'));
  }

  checkTool(tool: string): void {
    if (!this.allows(tool)) throw new Refusal(`${tool} is not among this automation's tools`, tool);
  }

  checkCommand(argv: string[]): void {
    if (this.runsAnything) return;
    const matches = this.patterns.map((pattern) => freeArguments(splitCommand(pattern), argv));
    const [free] = matches.filter((match) => match !== undefined).toSorted((a, b) => a.length - b.length);
    if (!free) {
      const allowed = this.patterns.length > 0 ? `only ${listOf(this.patterns, 'and')}` : 'no command';
      throw new Refusal(`This automation may run ${allowed}`, `run: ${joinCommand(argv)}`);
    }
    for (const argument of free) checkFreeArgument(argument, this.files);
  }
}
