import type { ActionSettings } from '../../schema/kinds.ts';
import type { ActionModule } from './action.ts';

export const action: ActionModule<ActionSettings<'task'>> = {
  run: () => Promise.reject(new Error('The task action is not built yet')),
  preview: () => [],
};
