/** Gives `work` a controller that `parent` aborts too. `AbortSignal.any` would leak into `parent` on Node 20. */
export async function withOwnSignal<Result>(
  parent: AbortSignal,
  work: (controller: AbortController) => Promise<Result>,
): Promise<Result> {
  parent.throwIfAborted();
  const controller = new AbortController();
  const passOn = (): void => controller.abort(parent.reason);
  parent.addEventListener('abort', passOn);
  try {
    return await work(controller);
  } finally {
    parent.removeEventListener('abort', passOn);
  }
}
