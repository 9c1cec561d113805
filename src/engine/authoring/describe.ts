import { stringify } from 'yaml';
import { readDescription } from '../../schema/describe/description.ts';
import { messageOf } from '../../schema/errors.ts';
import { HOME_SCOPE, idFromName, keyOf } from '../../schema/identity.ts';
import { isObject, stringsIn, type Json, type JsonObject } from '../../schema/json.ts';
import type { AuthoringApi, Draft } from '../../schema/rpc/authoring.ts';
import type { LibraryFile } from '../../schema/rpc/automations.ts';
import { wallClock } from '../../schema/zoned-time.ts';
import { readDraft, scopeOf } from '../definitions/drafts.ts';
import { definitionOf } from '../definitions/shelves.ts';
import { modelProblem, refreshModels } from '../models/availability.ts';
import type { Services } from '../services.ts';
import { addedWaivers, checkedAnswer, type Verdict } from './checked-answer.ts';
import { FORMAT_GUIDE } from './format-guide.ts';

const SYSTEM = `You turn a description into an automation.

${FORMAT_GUIDE}

If an installed workflow does the job, call it. Draft a new workflow only for several steps that are worth reusing.
Invent no address, path or name that the description does not give: list what is missing in not_understood.
Answer with one JSON object and nothing else:
{ "automation": { ... }, "workflows": { "new-id": { ... } }, "not_understood": ["words that the draft does not cover"], "assumed": ["what you filled in"] }`;

/** Written as YAML 1.1 too, so that `08:00` is quoted and every other tool reads the same. */
function asYaml(settings: Json | undefined): string {
  return typeof settings === 'string'
    ? settings
    : stringify(settings ?? null, { lineWidth: 0, compat: 'yaml-1.1' }).replace(/^( +)"on":/m, '$1on:');
}

function installedWorkflows(
  { catalog }: Services,
  scope: string,
): (JsonObject & { reference: string; name: string })[] {
  return catalog.shelves
    .all('workflow')
    .flatMap((file) => (file.scope === scope || file.scope === HOME_SCOPE ? (definitionOf(file) ?? []) : []))
    .toSorted((a, b) => Number(b.scope === scope) - Number(a.scope === scope))
    .map(({ key, id, name, scope: own, spec }) => ({
      reference: own === scope ? id : key,
      name,
      description: spec.description,
      inputs: spec.inputs,
    }));
}

async function judgeDraft(
  services: Services,
  scope: string,
  answer: JsonObject,
): Promise<Verdict<Omit<Draft, 'model'>>> {
  const text = asYaml(answer.automation);
  const library = Object.entries(isObject(answer.workflows) ? answer.workflows : {}).map(
    ([id, workflow]): LibraryFile => ({ kind: 'workflow', id, text: asYaml(workflow) }),
  );
  const { plan, problems } = await readDraft(services, { scope, text, library });
  const faults = [
    ...[...problems, ...(plan?.faults ?? [])].map(
      ({ path, message }) => `${['automation', ...path].join('.')}: ${message}`,
    ),
    ...library.flatMap(({ id }) => {
      if (id !== idFromName(id)) return `Name the workflow "${idFromName(id)}", not "${id}"`;
      const isTaken = services.catalog.shelves.file('workflow', keyOf(scope, id));
      return isTaken ? `The workflow "${id}" is installed already. Call it, or give yours another id` : [];
    }),
    ...addedWaivers('', [text, ...library.map((file) => file.text)].join('\n')),
  ];
  if (faults.length > 0) return { faults };
  return {
    result: {
      text,
      library,
      notUnderstood: stringsIn(answer.not_understood),
      assumed: stringsIn(answer.assumed),
    },
  };
}

export async function describe(
  services: Services,
  { description, locale, ...request }: Parameters<AuthoringApi['describe']>[0],
  signal: AbortSignal,
): Promise<Draft> {
  const scope = scopeOf(services, request.scope);
  const now = services.clock.now();
  const workflows = installedWorkflows(services, scope);
  const { settings, isComplete, ...notes } = readDescription(description, { now, locale, workflows });
  const plain: Draft = { text: asYaml(settings), library: [], model: null, ...notes };
  if (isComplete) return plain;
  await refreshModels(services);
  if (modelProblem(undefined, services)) return plain;
  const { date, time } = wallClock(now, undefined);
  const prompt = [
    `It is ${date} ${time}, on ${process.platform}. The automation ${scope === HOME_SCOPE ? 'belongs to no project' : "runs in a project's folder"}.`,
    `Installed workflows, to be called by their reference: ${JSON.stringify(workflows)}`,
    `A simple parser read this much, which may help: ${JSON.stringify({ when: settings.when, notify: settings.notify })}`,
    `The description: ${description}`,
  ].join('\n\n');
  try {
    const { result, model } = await checkedAnswer(services, { system: SYSTEM, prompt, signal }, (answer) =>
      judgeDraft(services, scope, answer),
    );
    return { ...result, model };
  } catch (error) {
    signal.throwIfAborted();
    return {
      ...plain,
      assumed: [...plain.assumed, `Drafted without a model, because that failed: ${messageOf(error)}`],
    };
  }
}
