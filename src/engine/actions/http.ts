import type { ActionSettings } from '../../schema/kinds.ts';
import type { ActionModule } from './action.ts';

export const action: ActionModule<ActionSettings<'http'>> = {
  run: () => Promise.reject(new Error('The http action is not built yet')),
  preview: () => [],
};
