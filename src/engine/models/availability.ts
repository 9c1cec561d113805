/** What is known of the models that exist. The engine loads this at its start, so it imports nothing heavy. */
import type { ModelInfo } from '../../schema/model.ts';
import { SECOND } from '../../schema/units.ts';
import { listOf } from '../../schema/words.ts';
import { missingSecret } from '../secrets/secrets.ts';
import type { Services } from '../services.ts';
import type { Window } from '../windows.ts';
import { AUTO, EDITOR, providerNamed, providerNames, splitModel, wantedModel } from './providers.ts';

const FRESH_FOR = 30 * SECOND;
const MOST_SUGGESTED = 5;

export const NO_MODEL =
  'No model is available. Sign in to one in the editor, start Ollama, set the secret OPENAI_API_KEY or ANTHROPIC_API_KEY, or add a provider to config.yaml';

/** By its id, else by its label or another of its names, in any case. */
export function modelNamed(models: ModelInfo[], id: string): ModelInfo | undefined {
  const names = [id.toLowerCase(), splitModel(id).model.toLowerCase()];
  return (
    models.find((info) => info.id === id) ??
    models.find((info) =>
      [info.id, info.label, ...(info.aliases ?? [])].some((name) => names.includes(name.toLowerCase())),
    )
  );
}

export function notListed(id: string, models: ModelInfo[]): string {
  const others = models.slice(0, MOST_SUGGESTED).map((info) => info.id);
  return `The model ${id} is not available${others.length > 0 ? `. Others are: ${listOf(others, 'and')}` : ''}`;
}

export class KnownModels {
  /** By provider. Empty for one that could not be asked. */
  private readonly lists = new Map<string, { models: ModelInfo[]; at: number }>();
  private readonly asking = new Map<string, Promise<ModelInfo[]>>();

  constructor(private readonly services: Services) {
    const askEditor = (): void => void this.inWindows();
    services.events.on('windowsChanged', askEditor);
    services.events.on('configChanged', () => {
      for (const name of this.lists.keys()) if (name !== EDITOR) this.lists.delete(name);
    });
    askEditor();
  }

  /** Undefined if it has not been asked yet. */
  known(provider: string): ModelInfo[] | undefined {
    return this.lists.get(provider)?.models;
  }

  /** The models of each window that answers, the focused window's first. */
  async inWindows(): Promise<{ window: Window; models: ModelInfo[] }[]> {
    const { windows } = this.services;
    const found = await Promise.all(
      windows.all.map(async (window) => ({
        window,
        models: await windows.promptly(window.api.listModels()).catch((): ModelInfo[] => []),
      })),
    );
    const byId = new Map(found.flatMap(({ models }) => models).map((info) => [info.id, info]));
    this.note(EDITOR, [...byId.values()]);
    return found;
  }

  /** Asks the provider, unless it has just answered. */
  async list(provider: string, { fresh = false } = {}): Promise<ModelInfo[]> {
    if (provider === EDITOR) return this.inWindows().then(() => this.known(EDITOR)!);
    const last = this.lists.get(provider);
    if (!fresh && last?.models.length && !this.isStale(provider)) return last.models;
    if (!this.asking.has(provider))
      this.asking.set(
        provider,
        this.ask(provider).finally(() => this.asking.delete(provider)),
      );
    return this.asking.get(provider)!;
  }

  async listAll(): Promise<ModelInfo[]> {
    const names = [EDITOR, ...providerNames(this.services)];
    return (await Promise.all(names.map((name) => this.list(name, { fresh: true })))).flat();
  }

  /** So that a row stops showing a problem that the user has mended since. */
  recheck(providers: string[]): void {
    for (const name of providers) if (this.isStale(name)) void this.list(name);
  }

  private isStale(provider: string): boolean {
    return Math.abs(this.services.clock.now() - (this.lists.get(provider)?.at ?? 0)) > FRESH_FOR;
  }

  private async ask(name: string): Promise<ModelInfo[]> {
    const provider = providerNamed(name, this.services);
    const { listProvider } = await import('./listing.ts');
    const models = provider ? await listProvider(provider, this.services).catch(() => []) : [];
    this.note(name, models);
    return models;
  }

  private note(provider: string, models: ModelInfo[]): void {
    const changed = JSON.stringify(this.known(provider)) !== JSON.stringify(models);
    this.lists.set(provider, { models, at: this.services.clock.now() });
    if (changed && !this.services.signal.aborted) this.services.events.emit('rowsChanged');
  }
}

/** What is wrong with a named model's settings, whether or not its provider has it. */
export function settingsProblem(id: string, services: Services): string | undefined {
  const { provider: name, model } = splitModel(id);
  if (!model) return `"${id}" is not a model: write PROVIDER/MODEL, such as ollama/qwen3, or auto`;
  if (name === EDITOR) return undefined;
  const provider = providerNamed(name, services);
  if (!provider && name === 'ollama') return `The model ${id} is not available: OLLAMA_HOST is empty`;
  if (!provider) {
    const names = listOf([EDITOR, ...providerNames(services)], 'and');
    return `The model ${id} names no known provider. There are ${names}; add others to config.yaml`;
  }
  return provider.key && !services.secrets.sourceOf(provider.key) ? missingSecret(provider.key) : undefined;
}

/** Why this model (undefined for the default) could not be used, from what is known without asking anyone. */
export function modelProblem(model: string | undefined, services: Services): string | undefined {
  const id = wantedModel(model, services);
  const models = services.shared(KnownModels);
  if (id === AUTO) {
    const names = [EDITOR, ...providerNames(services)];
    if (!names.every((name) => models.known(name)?.length === 0)) return undefined;
    models.recheck(names);
    return NO_MODEL;
  }
  const problem = settingsProblem(id, services);
  if (problem) return problem;
  const { provider } = splitModel(id);
  // Other servers answer to names that they don't list.
  const listsAll = provider === EDITOR || providerNamed(provider, services)?.api === 'ollama';
  const listed = (listsAll && models.known(provider)) || [];
  if (listed.length === 0 || modelNamed(listed, id)) return undefined;
  models.recheck([provider]);
  return notListed(id, listed);
}

/** Whether this model is one of the editor's, or its key is. */
export function modelNeedsWindow(model: string | undefined, services: Services): boolean {
  const { provider } = splitModel(wantedModel(model, services));
  const key = providerNamed(provider, services)?.key;
  return provider === EDITOR || (key !== undefined && services.secrets.needsWindow(key));
}

/** Looks again at which models exist, so that `modelProblem` is up to date. */
export async function refreshModels(services: Services): Promise<void> {
  const models = services.shared(KnownModels);
  await Promise.all([EDITOR, ...providerNames(services)].map((name) => models.list(name)));
}
