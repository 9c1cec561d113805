/** Answers a coding agent's requests for permission from the automation's `tools`. */
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { splitCommand } from '../../schema/command-line.ts';
import { isObject, stringsIn, type JsonObject } from '../../schema/json.ts';
import { exists } from '../tools/changes.ts';
import { fetchGuard } from '../tools/fetch.ts';
import type { Permissions } from '../tools/permissions.ts';
import { Refusal } from '../tools/refusal.ts';

/** The agent hands its line to a shell, so outside single quotes these would mean more than the pattern saw. */
const SHELL_SYNTAX = /[$`\\;&|<>(){}[\]*?!#\n]/;

const inputOf = ({ rawInput }: ToolCallUpdate): JsonObject => (isObject(rawInput) ? rawInput : {});

function pathsOf(call: ToolCallUpdate): string[] {
  const named = Object.entries(inputOf(call)).filter(([key]) =>
    /^(?:file_?|absolute_|dir_)?path$/i.test(key),
  );
  const inDiffs = (call.content ?? []).flatMap((content) => (content.type === 'diff' ? content.path : []));
  return [
    ...(call.locations ?? []).map(({ path }) => path),
    ...inDiffs,
    ...named.flatMap(([, value]) => stringsIn(value)),
  ];
}

function checkExecute(call: ToolCallUpdate, permissions: Permissions): void {
  if (permissions.runsAnything) return;
  const { command } = inputOf(call);
  if (Array.isArray(command)) return permissions.checkCommand(command.map(String));
  const active = typeof command === 'string' && command.replaceAll(/'[^']*'|"[^"$`\\!]*"/g, '');
  if (active === false || SHELL_SYNTAX.test(active))
    throw new Refusal('Only "run" allows a shell line', 'run');
  return permissions.checkCommand(splitCommand(command as string));
}

/** Agents write `SERVER/TOOL` as `mcp__SERVER__TOOL`, `SERVER_TOOL` or the like. */
function checkOther({ name, title }: ToolCallUpdate, permissions: Permissions): void {
  const called = (name ?? title ?? '').replace(/^mcp__/, '');
  const server = permissions.servers.find(
    (known) => called.startsWith(known) && /^[_/.-]/.test(called.slice(known.length)),
  );
  if (!server) throw new Refusal(`${called || 'That'} is not among this automation's tools`);
  permissions.checkTool(`${server}/${called.slice(server.length).replace(/^[_/.-]+/, '')}`);
}

/** Throws unless the call is allowed. Gives the files that it is going to change. */
export function judgeRequest(call: ToolCallUpdate, permissions: Permissions): string[] {
  const { files, hosts } = permissions;
  const changed = (): string[] => [...new Set(pathsOf(call).map((path) => files.writable(path)))];
  switch (call.kind) {
    case 'edit':
      if (!permissions.allows('edit_file') || !changed().every(exists)) permissions.checkTool('write_file');
      return changed();
    case 'delete':
    case 'move':
      permissions.checkTool(`${call.kind}_file`);
      return changed();
    case 'read':
    case 'search':
      for (const path of pathsOf(call)) files.readable(path);
      break;
    case 'fetch': {
      const { url } = inputOf(call);
      if (typeof url === 'string') fetchGuard(hosts).url(new URL(url));
      else if (!hosts.includes('*'))
        throw new Refusal('It names no address, and only hosts: ["*"] allows any');
      break;
    }
    case 'execute':
      checkExecute(call, permissions);
      break;
    case 'think':
      break;
    default:
      checkOther(call, permissions);
  }
  return [];
}
