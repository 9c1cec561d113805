import type { TriggerSettings } from '../../../schema/kinds.ts';
import type { TriggerModule } from '../trigger.ts';

export const trigger: TriggerModule<TriggerSettings<'webhook'>> = {
  start() {
    throw new Error('The webhook trigger is not built yet');
  },
};
