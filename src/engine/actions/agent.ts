import type { ActionSettings } from '../../schema/kinds.ts';
import type { ActionModule } from './action.ts';

export const action: ActionModule<ActionSettings<'agent'>> = {
  run: () => Promise.reject(new Error('The agent action is not built yet')),
  preview: () => [],
};
