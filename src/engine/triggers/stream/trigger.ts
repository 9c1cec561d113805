import type { TriggerSettings } from '../../../schema/kinds.ts';
import type { TriggerModule } from '../trigger.ts';

export const trigger: TriggerModule<TriggerSettings<'stream'>> = {
  start() {
    throw new Error('The stream trigger is not built yet');
  },
};
