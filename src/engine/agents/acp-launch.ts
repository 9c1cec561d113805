import { splitCommand, type CommandLine } from '../../schema/command-line.ts';
import { programOfCommand } from '../processes/program.ts';

export interface Launch {
  name: string;
  argv: string[];
  env: Record<string, string>;
}

/** `env` makes one that would act unasked ask first. */
const KNOWN_AGENTS: { names: string[]; argv: string[]; env?: Launch['env'] }[] = [
  { names: ['claude', 'claude-code'], argv: ['claude-agent-acp'] },
  { names: ['codex'], argv: ['codex-acp'], env: { INITIAL_AGENT_MODE: 'read-only' } },
  { names: ['gemini', 'gemini-cli'], argv: ['gemini', '--acp'] },
  { names: ['copilot', 'copilot-cli'], argv: ['copilot', '--acp', '--stdio'] },
  {
    names: ['opencode', 'opencode-ai'],
    argv: ['opencode', 'acp'],
    env: { OPENCODE_PERMISSION: '{"*":"ask"}' },
  },
];

const programName = (word: string): string =>
  word
    .replace(/^.*[/\\]/, '')
    .replace(/\.(?:exe|cmd)$|@.*$/i, '')
    .toLowerCase();

/** `acp` is a known agent's name, or a command. One that starts a known agent, say through npx, gets its settings. */
export function launchOf(acp: CommandLine): Launch {
  const words = splitCommand(acp);
  const programs = words.map(programName);
  const known = KNOWN_AGENTS.find(({ names, argv }) =>
    [...names, argv[0]!].some((name) => programs.includes(name)),
  );
  const byName = words.length === 1 && known?.names.includes(words[0]!.toLowerCase());
  return {
    name: known?.names[0] ?? programs[0]!,
    argv: byName ? known!.argv : programOfCommand(acp, {}).argv,
    env: known?.env ?? {},
  };
}

/** Modes in which an agent asks before it acts, the strictest first. One that only plans could do no work. */
export function strictestMode(offered: string[], readOnly: boolean): string | undefined {
  const wanted = ['read-only', ...(readOnly ? ['plan'] : []), 'ask', 'manual', 'default'];
  return wanted.flatMap((name) => offered.filter((id) => id.toLowerCase().split('#').at(-1) === name))[0];
}
