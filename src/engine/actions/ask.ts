import type { ActionSettings } from '../../schema/kinds.ts';
import type { ActionModule } from './action.ts';

export const action: ActionModule<ActionSettings<'ask'>> = {
  run: () => Promise.reject(new Error('The ask action is not built yet')),
  preview: () => [],
};
