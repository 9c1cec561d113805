import type { ActionSettings } from '../../schema/kinds.ts';
import type { ActionModule } from './action.ts';

export const action: ActionModule<ActionSettings<'workflow'>> = {
  run: () => Promise.reject(new Error('The workflow action is not built yet')),
  preview: () => [],
};
