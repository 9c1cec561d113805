import { codeOf, messageOf, UserError } from '../schema/errors.ts';
import type { EngineApi } from '../schema/rpc/engine.ts';
import type { RunDetail } from '../schema/run.ts';

/** Undefined if `id` is no run's. */
export function runNamed(api: EngineApi, id: string): Promise<RunDetail | undefined> {
  return api
    .getRun(id)
    .catch((error: unknown) => (codeOf(error) === 'usage' ? undefined : Promise.reject(error)));
}

/** A run's id as it is; for an automation, the id of its last run that was not skipped. */
export async function runIdOf(api: EngineApi, id: string): Promise<string> {
  if (await runNamed(api, id)) return id;
  const [run] = await api
    .history({ automation: id, statuses: ['running', 'ran', 'failed', 'stopped'], limit: 1 })
    .catch((error: unknown) => {
      if (codeOf(error) !== 'usage') throw error;
      throw new UserError(messageOf(error).replace('no automation', 'no run or automation'), 'usage');
    });
  if (!run) throw new UserError(`${id} has not run yet`, 'usage');
  return run.id;
}
