import type { McpServerSettings } from '../../schema/files/config.ts';
import { mapStrings, type Json } from '../../schema/json.ts';
import { render, secretsIn } from '../../schema/template.ts';
import type { ActionContext } from '../actions/action.ts';
import { RunError } from '../run-error.ts';

/** A server of config.yaml, with its secrets filled in. */
export async function serverSettings(
  name: string,
  { services, run, signal, surroundings }: ActionContext,
): Promise<McpServerSettings> {
  const { mcp_servers: servers } = services.config.current;
  if (!Object.hasOwn(servers, name))
    throw new RunError(
      'invalid_definition',
      `There is no MCP server "${name}" under mcp_servers in config.yaml`,
    );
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
