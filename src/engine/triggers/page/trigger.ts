import type { TriggerSettings } from '../../../schema/kinds.ts';
import type { TriggerModule } from '../trigger.ts';

export const trigger: TriggerModule<TriggerSettings<'page'>> = {
  start() {
    throw new Error('The page trigger is not built yet');
  },
};
