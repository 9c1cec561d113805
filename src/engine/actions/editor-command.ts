import type { ActionSettings } from '../../schema/kinds.ts';
import type { ActionModule } from './action.ts';

export const action: ActionModule<ActionSettings<'editor_command'>> = {
  run: () => Promise.reject(new Error('The editor_command action is not built yet')),
  preview: () => [],
};
