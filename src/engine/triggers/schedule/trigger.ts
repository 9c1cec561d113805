import type { TriggerSettings } from '../../../schema/kinds.ts';
import type { TriggerModule } from '../trigger.ts';

export const trigger: TriggerModule<TriggerSettings<'schedule'>> = {
  start() {
    throw new Error('The schedule trigger is not built yet');
  },
};
