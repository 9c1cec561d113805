import { checkLinks } from '../../schema/checks/links.ts';
import type { Automation } from '../../schema/files/automation.ts';
import { resolveName } from '../../schema/identity.ts';
import type { Finding } from '../../schema/problem.ts';
import { secretsIn } from '../../schema/template.ts';
import { modelsIn, usesOf, type Uses } from '../../schema/uses.ts';
import { runAsProblem } from '../agents/run-as.ts';
import { modelProblem } from '../models/availability.ts';
import { missingSecret } from '../secrets/secrets.ts';
import type { Services } from '../services.ts';
import { serverProblem, serversIn } from '../tools/mcp-settings.ts';
import type { AutomationDefinition } from './definition.ts';
import type { Shelves } from './shelves.ts';

interface SecretUse {
  name: string;
  runAs?: string;
  path: Finding['path'];
}

/** An automation together with the workflows and agents that it names, worked out once per edit, when asked. */
export class Plan {
  private readonly known: Partial<{
    uses: Uses;
    faults: Finding[];
    secretUses: SecretUse[];
    readsPrevious: boolean;
  }> = {};

  constructor(
    readonly automation: AutomationDefinition,
    readonly shelves: Shelves,
  ) {}

  get uses(): Uses {
    const { spec, scope } = this.automation;
    return (this.known.uses ??= usesOf(spec, scope, this.shelves.shelf));
  }

  /** Faults between the files. The trigger keeps going, and each run fails with the first of them. */
  get faults(): Finding[] {
    const { spec, scope } = this.automation;
    return (this.known.faults ??= checkLinks(spec, scope, this.shelves.shelf));
  }

  get secretUses(): SecretUse[] {
    return (this.known.secretUses ??= findSecretUses(this));
  }

  /** Whether any of it reads `previous`, which costs a query. */
  get readsPrevious(): boolean {
    const { workflow, agent } = this.shelves.shelf;
    return (this.known.readsPrevious ??= JSON.stringify([
      this.automation.spec,
      this.uses.workflows.map(workflow),
      this.uses.agents.map(agent),
    ]).includes('previous'));
  }
}

function findSecretUses({ automation, uses }: Plan): SecretUse[] {
  const { when, only_when: conditions, do: action } = automation.spec;
  const ofTrigger = [
    ...secretsIn(when),
    ...[when.webhook?.secret, when.webhook?.verify_token].flatMap((name) => name ?? []),
  ];
  return [
    ...ofTrigger.map((name) => ({ name, path: ['when'] })),
    ...secretsIn(conditions).map((name) => ({ name, runAs: action?.run_as, path: ['only_when'] })),
    ...uses.actions.flatMap(({ action: used, path }) =>
      secretsIn({ ...used, steps: undefined }).map((name) => ({
        name,
        runAs: used.run_as ?? action?.run_as,
        path,
      })),
    ),
  ];
}

/** The secrets that a plan reads, each under the name that it would be read by. */
export function secretsOf({ secretUses }: Plan, { secrets }: Services): SecretUse[] {
  return secretUses.map(({ name, runAs, path }) => ({ name: secrets.nameFor(name, runAs), path }));
}

function serverObstacles({ automation, uses, shelves }: Plan, services: Services): Finding[] {
  return uses.actions.flatMap(({ action: { agent, run_as: runAs }, scope, path }) => {
    const file = agent?.name === undefined ? undefined : shelves.shelf.agent(resolveName(scope, agent.name));
    return serversIn([...(agent?.tools ?? []), ...(file?.tools ?? [])]).flatMap((server) => {
      const message = serverProblem(server, runAs ?? automation.spec.do?.run_as, services);
      return message ? [{ message, path: [...path, 'agent', 'tools'] }] : [];
    });
  });
}

/** The automations whose runs it waits for, and that are not there. */
export function missingFollowed({ when }: Automation, scope: string, shelves: Shelves): Finding[] {
  return [...(when.run_failed?.automations ?? []), ...(when.after ? [when.after.automation] : [])]
    .filter((name) => !shelves.file('automation', resolveName(scope, name)))
    .map((name) => ({
      message: `It follows the automation ${name}, and there is none by that id`,
      path: ['when'],
    }));
}

/** Why its runs would fail as things stand. */
export function obstaclesTo(plan: Plan, services: Services): Finding[] {
  const secrets = secretsOf(plan, services)
    .filter(({ name }) => !services.secrets.sourceOf(name))
    .map(({ name, path }) => ({ message: missingSecret(name), path }));
  const models = modelsIn(plan.uses, plan.shelves.shelf).flatMap(({ model, used }) => {
    const message = modelProblem(model, services);
    return message ? [{ message, path: [...used.path, used.action.ask ? 'ask' : 'agent', 'model'] }] : [];
  });
  const identities = plan.uses.actions.flatMap((used) => {
    const message = runAsProblem(used.action.run_as, { library: plan.shelves, scope: used.scope, services });
    return message ? [{ message, path: [...used.path, 'run_as'] }] : [];
  });
  const followed = missingFollowed(plan.automation.spec, plan.automation.scope, plan.shelves);
  return [
    ...plan.faults,
    ...identities,
    ...secrets,
    ...models,
    ...serverObstacles(plan, services),
    ...followed,
  ];
}
