import { splitCommand } from '../command-line.ts';
import { messageOf } from '../errors.ts';
import type { ToolGrant } from '../files/action.ts';
import { CHANGING_TOOLS, READ_ONLY_TOOLS } from '../kinds.ts';
import { suggestion } from '../nearest.ts';
import type { Finding, Path } from '../problem.ts';
import { listOf, quoted } from '../words.ts';
import { checkFixed, found } from './values.ts';

const BUILT_IN: readonly string[] = [...READ_ONLY_TOOLS, ...CHANGING_TOOLS];
const MCP_TOOL = /^[\w.-]+\/(?:\*|[^\s*]+)$/;

function faultOf(tool: ToolGrant): string | undefined {
  if (typeof tool === 'string') {
    if (BUILT_IN.includes(tool) || MCP_TOOL.test(tool)) return undefined;
    const otherwise = `. The tools are ${listOf([...BUILT_IN, 'SERVER/TOOL from an MCP server'], 'and')}`;
    return `There is no tool ${quoted(tool)}${suggestion(tool, BUILT_IN, otherwise)}`;
  }
  try {
    splitCommand(tool.run);
    return undefined;
  } catch (error) {
    return `A run pattern is one program and its arguments. ${messageOf(error)}`;
  }
}

export function checkTools(tools: ToolGrant[] | undefined, path: Path): Finding[] {
  const fixed = checkFixed(tools, path);
  return fixed.length > 0
    ? fixed
    : (tools ?? []).flatMap((tool, index) => found([...path, index], faultOf(tool)));
}
