import type { ActionSettings } from '../../schema/kinds.ts';
import type { ActionModule } from './action.ts';

export const action: ActionModule<ActionSettings<'steps'>> = {
  run: () => Promise.reject(new Error('The steps action is not built yet')),
  preview: () => [],
};
