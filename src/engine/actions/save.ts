import type { Automation } from '../../schema/files/automation.ts';
import type { Json } from '../../schema/json.ts';
import type { ActionContext } from './action.ts';

export function saveResult(
  _save: NonNullable<Automation['save']>,
  _result: Json,
  _context: ActionContext,
): Promise<void> {
  return Promise.reject(new Error('Saving is not built yet'));
}
