import type { ActionSettings } from '../../schema/kinds.ts';
import type { ActionModule } from './action.ts';

export const action: ActionModule<ActionSettings<'shell'>> = {
  run: () => Promise.reject(new Error('The shell action is not built yet')),
  preview: () => [],
};
