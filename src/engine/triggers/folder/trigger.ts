import type { TriggerSettings } from '../../../schema/kinds.ts';
import type { TriggerModule } from '../trigger.ts';

export const trigger: TriggerModule<TriggerSettings<'folder'>> = {
  start() {
    throw new Error('The folder trigger is not built yet');
  },
};
