import type { TriggerSettings } from '../../schema/kinds.ts';
import type { TriggerModule } from './trigger.ts';

export const trigger: TriggerModule<TriggerSettings<'after'>> = {
  start() {
    throw new Error('The after trigger is not built yet');
  },
};
