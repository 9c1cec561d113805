import type { ModelInfo } from '../../schema/model.ts';
import { MINUTE } from '../../schema/units.ts';
import type { RunHandle } from '../actions/action.ts';
import { RunError } from '../run-error.ts';
import type { Services } from '../services.ts';
import { KnownModels, modelNamed, NO_MODEL, notListed, settingsProblem } from './availability.ts';
import { AUTO, EDITOR, providerNamed, providerNames, splitModel, wantedModel } from './providers.ts';

/** An editor lists its models some time after it starts. */
const LISTING_PATIENCE = 2 * MINUTE;
/** A hosted provider lists dozens; `auto` takes the newest of its mid-priced family. */
const MID_PRICED = /^(?:openai\/gpt-[\d.]+-mini|anthropic\/claude-sonnet-[\d-]+)$/;

export interface ModelNeeds {
  tools?: boolean;
  /** `welcome`: the run may come across images, but can do without. */
  images?: boolean | 'welcome';
}

/** A run, or something that waits as one does. */
export type Waiter = Pick<RunHandle, 'waitFor' | 'cause'>;

function lackOf(model: ModelInfo, needs: ModelNeeds): string | undefined {
  if (needs.tools && model.tools === false) return "can't call tools";
  return needs.images === true && model.images === false ? "can't read images" : undefined;
}

function bestOf(models: ModelInfo[], needs: ModelNeeds): ModelInfo | undefined {
  const able = models.filter((model) => !lackOf(model, needs));
  const midPriced = able
    .filter(({ id }) => MID_PRICED.test(id))
    .toSorted((a, b) =>
      b.id.replace(/-\d{8}$/, '').localeCompare(a.id.replace(/-\d{8}$/, ''), 'en', { numeric: true }),
    );
  return midPriced[0] ?? (needs.images ? able.find(({ images }) => images) : undefined) ?? able[0];
}

/** Undefined only for an editor's model that no window lists. A server is the judge of its own names. */
async function lookUpNamed(id: string, services: Services): Promise<ModelInfo | undefined> {
  const known = services.shared(KnownModels);
  const { provider: name, model } = splitModel(id);
  if (name === EDITOR) return modelNamed(await known.list(EDITOR), id);
  const { api, local } = providerNamed(name, services)!;
  const listed = api === 'ollama' ? modelNamed(await known.list(name), id) : undefined;
  return { label: model, local, ...listed, id };
}

/** The default model, then the editor's, then those on this computer, then the rest. */
async function lookUpAuto(needs: ModelNeeds, services: Services): Promise<ModelInfo | undefined> {
  const preferred = wantedModel(undefined, services);
  const usual = settingsProblem(preferred, services) ? undefined : await lookUpNamed(preferred, services);
  if (usual && !lackOf(usual, needs)) return usual;
  const isLocal = (name: string): number => Number(providerNamed(name, services)?.local ?? false);
  for (const name of [EDITOR, ...providerNames(services).toSorted((a, b) => isLocal(b) - isLocal(a))]) {
    const best = bestOf(await services.shared(KnownModels).list(name), needs);
    if (best) return best;
  }
  return undefined;
}

/** The model that would be used right now, if there is one. */
export async function lookUpModel(
  model: string | undefined,
  needs: ModelNeeds,
  services: Services,
): Promise<ModelInfo | undefined> {
  const id = wantedModel(model, services);
  if (id === AUTO) return lookUpAuto(needs, services);
  return settingsProblem(id, services) ? undefined : lookUpNamed(id, services);
}

/** Waits for the model if it may yet come. A named one is never swapped for another. */
export async function chooseModel(
  model: string | undefined,
  needs: ModelNeeds,
  { services, run, signal }: { services: Services; run: Waiter; signal: AbortSignal },
): Promise<ModelInfo> {
  const id = wantedModel(model, services);
  if (id === AUTO) return chooseAuto(needs, services, run, signal);
  const problem = settingsProblem(id, services);
  if (problem) throw new RunError('no_model', problem);
  if (splitModel(id).provider === EDITOR)
    await run.waitFor(services.windows.need(`for the model ${id}`), signal);
  const find = (): Promise<ModelInfo | undefined> => lookUpModel(id, needs, services);
  const detail = (): string => notListed(id, services.shared(KnownModels).known(EDITOR) ?? []);
  const found =
    (await find()) ??
    (await run.waitFor({ reason: 'no_model', detail: detail(), patience: LISTING_PATIENCE, find }, signal));
  const lack = lackOf(found, needs);
  if (lack) throw new RunError('no_model', `The model ${id} ${lack}, which this run needs`);
  return found;
}

async function chooseAuto(
  needs: ModelNeeds,
  services: Services,
  run: Waiter,
  signal: AbortSignal,
): Promise<ModelInfo> {
  const find = (): Promise<ModelInfo | undefined> => lookUpAuto(needs, services);
  const found = await find();
  if (found) return found;
  const known = services.shared(KnownModels);
  const [unfit] = [EDITOR, ...providerNames(services)].flatMap((name) => known.known(name) ?? []);
  const detail = unfit ? `No available model suits this run: ${unfit.id} ${lackOf(unfit, needs)}` : NO_MODEL;
  // Someone who asks from a terminal is told at once.
  if (run.cause !== 'trigger' && services.windows.all.length === 0) throw new RunError('no_model', detail);
  return run.waitFor({ reason: 'no_model', detail, patience: LISTING_PATIENCE, find }, signal);
}
