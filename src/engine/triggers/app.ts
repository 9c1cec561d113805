import type { TriggerSettings } from '../../schema/kinds.ts';
import type { TriggerModule } from './trigger.ts';

export const trigger: TriggerModule<TriggerSettings<'app'>> = {
  start() {
    throw new Error('The app trigger is not built yet');
  },
};
