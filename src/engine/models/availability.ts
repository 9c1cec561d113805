import type { Services } from '../services.ts';

/** Why this model (undefined for the default) could not be used, from what is known without asking anyone. */
export function modelProblem(_model: string | undefined, _services: Services): string | undefined {
  return undefined;
}

/** Whether this model is one of the editor's. */
export function modelNeedsWindow(model: string | undefined, services: Services): boolean {
  return (model ?? services.config.current.default_model ?? '').startsWith('editor/');
}

/** Looks again at which models exist, so that `modelProblem` is up to date. */
export async function refreshModels(_services: Services): Promise<void> {}
