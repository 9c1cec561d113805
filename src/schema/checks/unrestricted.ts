/** Whether an agent could run any code or reach any host. */
import { splitCommand } from '../command-line.ts';
import type { ToolGrant } from '../files/action.ts';
import { hostsNamedIn } from '../own-hosts.ts';

const oneOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().split(/\s+/).join('|')})$`);

/** One free argument, wherever it stands, lets these start any program or call any host. */
const LAUNCHERS = oneOf(`
  env sudo doas su xargs nohup nice timeout time watch setsid stdbuf busybox find fd rg [gmn]?awk sed tar zip
  make cmake vim? nvim emacs less man gdb sqlite3 psql mysql open xdg-open start wsl code unprompted crontab
  ssh scp sftp rsync curl wget nc ncat socat npx pnpx bunx uvx pipx mvn gradlew?`);
/** These are confined once the script that they run is named. */
const INTERPRETERS = oneOf(`
  (?:ba|da|z|k|c|tc|fi)?sh pwsh powershell cmd node nodejs tsx ts-node python[\\d.]* py ruby perl php lua
  rscript osascript java`);
/** These are confined once a harmless subcommand is named. */
const TOOLBOXES = oneOf(
  'git gh npm pnpm yarn bun deno pip3? uv poetry cargo go dotnet gem bundle docker podman kubectl brew apt(?:-get)?',
);
const OPEN_SUBCOMMANDS = oneOf(`
  exec x dlx eval run install i add create init config alias api extension tool generate apply compose
  clone fetch pull push remote ls-remote archive rebase bisect submodule difftool mergetool filter-branch grep`);
const PACKAGE_SCRIPT = /^(?:npm|pnpm|yarn) run$/;

const THIS_COMPUTER = /^(?:localhost|127(?:\.\d+){3}|\[::1\])(?::\d+)?$/i;

const isFree = (word: string | undefined): boolean => word !== undefined && /[*?]/.test(word);

export function allowsAnyCode(pattern: string): boolean {
  const words = splitCommand(pattern);
  if (!words.some(isFree)) return false;
  const [path = '', first = '', second] = words;
  const program = path.replace(/^.*[/\\]|\.(?:exe|cmd|bat)$/gi, '').toLowerCase();
  if (isFree(path) || LAUNCHERS.test(program)) return true;
  const isOpen = isFree(first) || /^(?:-|\/[a-z]$)/i.test(first);
  if (INTERPRETERS.test(program)) return isOpen || !/[./\\]/.test(first);
  if (PACKAGE_SCRIPT.test(`${program} ${first}`)) return isFree(second);
  return TOOLBOXES.test(program) && (isOpen || OPEN_SUBCOMMANDS.test(first));
}

function anyCodeBy(tools: ToolGrant[], isAcp: boolean): string | undefined {
  if (isAcp) return 'an "acp" agent is not confined';
  if (tools.includes('run')) return '"run" lets it run any command';
  for (const tool of tools)
    if (typeof tool !== 'string' && allowsAnyCode(tool.run))
      return `the pattern "${tool.run}" lets it run any code or reach any host`;
  return undefined;
}

/** A host from which an agent can fetch what others wrote. */
export function outsideHostOf(hosts: string[] = [], instructions: string[]): string | undefined {
  return [...hosts, ...hostsNamedIn(instructions)].find((host) => !THIS_COMPUTER.test(host));
}

export interface AgentReach {
  tools: ToolGrant[];
  isAcp: boolean;
  hosts: string[] | undefined;
  isGivenOutsideText: boolean;
  fetchesFrom: string | undefined;
}

/** How outside text could steer the agent into doing anything at all, in words. */
export function riskOf({
  tools,
  isAcp,
  hosts,
  isGivenOutsideText,
  fetchesFrom,
}: AgentReach): string | undefined {
  const anyCode = anyCodeBy(tools, isAcp);
  const opening = anyCode ?? (hosts?.includes('*') ? 'hosts: ["*"] lets it reach any host' : undefined);
  if (isGivenOutsideText && opening) return `is given outside text, which could steer it, and ${opening}`;
  if (!fetchesFrom || !anyCode) return undefined;
  const source = fetchesFrom === '*' ? 'any host' : fetchesFrom;
  return `can fetch outside text from ${source}, which could steer it, and ${anyCode}`;
}
