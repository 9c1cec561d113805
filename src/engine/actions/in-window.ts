import { messageOf } from '../../schema/errors.ts';
import { HOME_SCOPE } from '../../schema/identity.ts';
import type { WindowApi } from '../../schema/rpc/window.ts';
import { isInside } from '../definitions/covered-files.ts';
import { realPathOf } from '../definitions/scope-files.ts';
import { RunError } from '../run-error.ts';
import type { ActionContext, PreviewContext } from './action.ts';

/** A workspace automation's folder, or the `cwd` that a home automation names. */
export function folderNeededBy({ automation, surroundings, cwd }: PreviewContext): string | undefined {
  if (automation.scope !== HOME_SCOPE) return automation.scope;
  return surroundings.cwd === undefined ? undefined : realPathOf(cwd);
}

/** Waits for a responsive, trusted window that holds the folder, and makes one call to it. */
export async function callWindow<Result>(
  context: ActionContext,
  what: string,
  start: (api: WindowApi, callId: string, folder: string | undefined) => Promise<Result>,
): Promise<Result> {
  const { services, run, signal } = context;
  const needed = folderNeededBy(context);
  const holder = (folders: string[]): string | undefined =>
    folders.filter((folder) => needed && isInside(folder, needed)).toSorted((a, b) => b.length - a.length)[0];
  const need = services.windows.need(
    `that is trusted${needed ? ` and has ${needed} open` : ''}, to run ${what}`,
    ({ trusted, folders }) => trusted && (!needed || holder(folders) !== undefined),
  );
  const window = await run.waitFor(need, signal);
  context.log({ type: 'action', text: `Run ${what}` });
  await run.beginEffect();
  const call = (callId: string): Promise<Result> =>
    start(window.api, callId, holder(window.presence.folders));
  return services.windows.call(window, call, signal).catch((error: unknown) => {
    signal.throwIfAborted();
    throw new RunError('editor_error', `The editor could not run ${what}: ${messageOf(error)}`);
  });
}
