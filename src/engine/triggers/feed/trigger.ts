import type { TriggerSettings } from '../../../schema/kinds.ts';
import type { TriggerModule } from '../trigger.ts';

export const trigger: TriggerModule<TriggerSettings<'feed'>> = {
  start() {
    throw new Error('The feed trigger is not built yet');
  },
};
