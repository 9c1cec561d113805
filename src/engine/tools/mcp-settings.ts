import type { ToolGrant } from '../../schema/files/action.ts';
import type { McpServerSettings } from '../../schema/files/config.ts';
import { mapStrings, type Json } from '../../schema/json.ts';
import { render, secretsIn } from '../../schema/template.ts';
import type { ActionContext } from '../actions/action.ts';
import { RunError } from '../run-error.ts';
import { missingSecret } from '../secrets/secrets.ts';
import type { Services } from '../services.ts';

const missingServer = (name: string): string =>
  `There is no MCP server "${name}" under mcp_servers in config.yaml`;

/** The MCP servers of which some tool is listed. */
export function serversIn(tools: ToolGrant[]): string[] {
  const names = tools.flatMap((tool) => (typeof tool === 'string' && tool.includes('/') ? tool : []));
  return [...new Set(names.map((name) => name.split('/')[0]!))];
}

/** Why the server could not be started, as far as the settings tell. */
export function serverProblem(
  name: string,
  runAs: string | undefined,
  { config, secrets }: Services,
): string | undefined {
  const { mcp_servers: servers } = config.current;
  if (!Object.hasOwn(servers, name)) return missingServer(name);
  const missing = secretsIn(servers[name])
    .map((secret) => secrets.nameFor(secret, runAs))
    .find((secret) => !secrets.sourceOf(secret));
  return missing && missingSecret(missing);
}

/** A server of config.yaml, with its secrets filled in. */
export async function serverSettings(
  name: string,
  { services, run, signal, surroundings }: ActionContext,
): Promise<McpServerSettings> {
  const { mcp_servers: servers } = services.config.current;
  if (!Object.hasOwn(servers, name)) throw new RunError('invalid_definition', missingServer(name));
  const { command, ...rest } = servers[name]!;
  const secrets: Record<string, string> = {};
  for (const secret of secretsIn(rest))
    secrets[secret] = await services.secrets.require(
      services.secrets.nameFor(secret, surroundings.run_as),
      run,
      signal,
    );
  return { command, ...(mapStrings(rest as Json, (text) => render(text, { secrets })) as McpServerSettings) };
}
