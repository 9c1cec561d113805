import type { Library } from '../definitions/definition.ts';
import type { Services } from '../services.ts';

/** A name that has neither a file nor a secret is a mistake, and must not quietly get the shared secrets. */
export function runAsProblem(
  name: string | undefined,
  { library, scope, services }: { library: Library; scope: string; services: Services },
): string | undefined {
  if (name === undefined || library.agent(scope, name)) return undefined;
  const prefix = `${name.replace(/^home:/, '')}/`.toLowerCase();
  if (services.secrets.list().some((secret) => secret.name.toLowerCase().startsWith(prefix)))
    return undefined;
  return `"run_as" names the agent "${name}", which is missing and has no secrets`;
}
