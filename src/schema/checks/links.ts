/**
 * What is wrong between an automation and the workflows and agents it names. One walk through all that it
 * can run follows outside text from value to value. Loads neither zod nor yaml.
 */
import type { Action, Step } from '../files/action.ts';
import type { Automation } from '../files/automation.ts';
import type { Workflow } from '../files/workflow.ts';
import { resolveName, splitKey } from '../identity.ts';
import type { Json } from '../json.ts';
import type { ActionSettings } from '../kinds.ts';
import type { Finding, Path } from '../problem.ts';
import type { Shelf } from '../uses.ts';
import { checkInputs } from './calls.ts';
import {
  originOf,
  originOfEvent,
  originOfName,
  OUTSIDE,
  OWN,
  worst,
  type Origin,
  type Origins,
} from './origins.ts';
import { outsideHostOf, riskOf } from './unrestricted.ts';
import { valueInHost } from './urls.ts';

const DEEPEST_CALL = 32;

/** Where an action stands, and what it inherits there. */
interface Place {
  scope: string;
  path: Path;
  origins: Origins;
  /** The keys of the workflows that led here. */
  callers: string[];
  /** Inside a workflow's file: the call in the automation's own file, where faults are shown. */
  shownAt?: Path;
  step?: string;
  hosts?: string[];
  allowed: boolean;
  /** What reaches the action without being named in it: the event, `env` and `stdin`. */
  handed: Origin;
  cwd: Origin;
}

class LinkCheck {
  readonly findings: Finding[] = [];
  /** Workflows that each call the next one twice would otherwise take exponential time. */
  private readonly calls = new Map<string, Origin>();

  constructor(private readonly shelf: Shelf) {}

  /** Gives the origin of the action's result. */
  action(action: Action | Step, outer: Place): Origin {
    const { agent, http, workflow } = action;
    const place: Place = {
      ...outer,
      hosts: action.hosts ?? outer.hosts,
      allowed: action.allow_untrusted_input ?? outer.allowed,
      handed: worst([outer.handed, originOf([action.env, action.stdin], outer.origins)]),
      cwd: worst([outer.cwd, originOf(action.cwd, outer.origins)]),
    };
    if ('steps' in action && action.steps) return this.steps(action.steps, action.output, place);
    if (workflow) return this.call(workflow, place);
    const given = worst([place.handed, originOf({ ...action, if: undefined }, place.origins)]);
    const fetches = agent && this.agent(agent, given, place);
    const host = http && !place.hosts?.length && valueInHost(http.url);
    if (host)
      this.report(
        place,
        ['http', 'url'],
        `{{${host}}} would choose the host. List the hosts that it may be in "hosts", beside the action`,
      );
    // Whatever reads outside text can be talked into answering anything.
    return http || fetches || given !== OWN ? OUTSIDE : OWN;
  }

  private report(place: Place, keys: Path, message: string, code?: string): void {
    const caller = place.callers.at(-1);
    const where =
      caller && place.shownAt ? `In the workflow "${splitKey(caller).id}", step "${place.step}": ` : '';
    this.findings.push({
      message: where + message,
      path: place.shownAt ?? [...place.path, ...keys],
      ...(code && { code }),
    });
  }

  private steps(steps: Step[], output: Json | undefined, outer: Place): Origin {
    const origins: Origins = new Map(outer.origins);
    const results = steps.map((step, index) => {
      origins.set('item', originOf(step.for_each, origins));
      const result = this.action(step, {
        ...outer,
        origins,
        step: step.id,
        path: [...outer.path, 'steps', index],
      });
      origins.set(`steps.${step.id}`, result);
      return result;
    });
    // Any step can be the last that runs.
    return output === undefined ? worst(results) : originOf(output, origins);
  }

  private call({ name, inputs = {} }: ActionSettings<'workflow'>, place: Place): Origin {
    const key = resolveName(place.scope, name);
    const workflow = this.shelf.workflow(key);
    const fault = this.callFault(name, key, place);
    if (fault) this.report(place, ['workflow', 'name'], fault);
    if (fault || !workflow) return OWN;
    for (const { message, path, code } of checkInputs(name, inputs, workflow, ['workflow']))
      this.report(place, path, message, code);
    const origins: Origins = new Map([
      ...['text', 'previous'].map((kept) => [kept, originOfName(kept, place.origins)] as const),
      ...Object.entries(inputs).map(
        ([input, value]) => [`inputs.${input}`, originOf(value, place.origins)] as const,
      ),
    ]);
    const signature = JSON.stringify([
      key,
      [...origins],
      place.hosts,
      place.allowed,
      place.handed,
      place.cwd,
    ]);
    if (!this.calls.has(signature)) {
      const shownAt = place.shownAt ?? [...place.path, 'workflow'];
      const inside = {
        ...place,
        scope: splitKey(key).scope,
        origins,
        callers: [...place.callers, key],
        shownAt,
      };
      this.calls.set(signature, this.steps(workflow.steps, workflow.output, inside));
    }
    return this.calls.get(signature)!;
  }

  private callFault(name: string, key: string, { callers }: Place): string | undefined {
    if (!this.shelf.workflow(key)) return `The workflow "${name}" is missing, or its file has an error`;
    if (callers.length >= DEEPEST_CALL) return `Workflows call each other more than ${DEEPEST_CALL} deep`;
    if (!callers.includes(key)) return undefined;
    const cycle = [...callers.slice(callers.indexOf(key)), key].map((caller) => splitKey(caller).id);
    return `Workflows call each other in a cycle: ${cycle.join(' → ')}`;
  }

  /** Gives whether it can fetch outside text. */
  private agent(agent: ActionSettings<'agent'>, given: Origin, place: Place): boolean {
    const file =
      agent.name === undefined ? undefined : this.shelf.agent(resolveName(place.scope, agent.name));
    if (agent.name !== undefined && !file)
      this.report(place, ['agent', 'name'], `The agent "${agent.name}" is missing, or its file has an error`);
    const confinement = "Outside text can't go in an agent's";
    if (place.cwd === OUTSIDE)
      this.report(place, ['cwd'], `${confinement} "cwd": the sender would choose which files it reaches`);
    if (originOf(agent.folders, place.origins) === OUTSIDE)
      this.report(
        place,
        ['agent', 'folders'],
        `${confinement} "folders": the sender would choose which files it reaches`,
      );
    const fetchesFrom = outsideHostOf(place.hosts, [agent.instructions, file?.instructions ?? '']);
    const risk = riskOf({
      tools: [...(agent.tools ?? []), ...(file?.tools ?? [])],
      isAcp: agent.acp !== undefined,
      hosts: place.hosts,
      isGivenOutsideText: worst([given, originOf(file?.instructions, place.origins)]) !== OWN,
      fetchesFrom,
    });
    if (risk && !(agent.allow_untrusted_input ?? place.allowed))
      this.report(
        place,
        ['agent'],
        `This agent ${risk}. Narrow that, or accept the risk with allow_untrusted_input: true`,
      );
    return fetchesFrom !== undefined;
  }
}

export function checkLinks(automation: Automation, scope: string, shelf: Shelf): Finding[] {
  const { do: action, notify_via: via, allow_untrusted_input: allowed = false } = automation;
  const event = originOfEvent(automation, scope);
  const walk = (previous: Origin): { findings: Finding[]; result: Origin } => {
    const check = new LinkCheck(shelf);
    const origins: Origins = new Map([
      ['', event],
      ['previous', previous],
    ]);
    const place = { scope, origins, callers: [], allowed, handed: OWN, cwd: OWN } satisfies Partial<Place>;
    // An automation's own agent is told of the event, whether or not its instructions name a value.
    const result = action
      ? check.action(action, { ...place, path: ['do'], handed: action.agent ? event : OWN })
      : event;
    if (via) check.action(via, { ...place, path: ['notify_via'] });
    return { findings: check.findings, result };
  };
  // A run's result comes back to the next as `previous`.
  const first = walk(OWN);
  return first.result === OWN ? first.findings : walk(first.result).findings;
}

/** What would be wrong whoever called it, so all that a caller can allow is taken as allowed. */
export function checkWorkflowLinks({ steps }: Workflow, key: string, shelf: Shelf): Finding[] {
  const check = new LinkCheck(shelf);
  const caller = { hosts: ['localhost'], allowed: true, handed: OWN, cwd: OWN } satisfies Partial<Place>;
  check.action(
    { steps },
    { ...caller, scope: splitKey(key).scope, path: [], origins: new Map(), callers: [key] },
  );
  return check.findings;
}
