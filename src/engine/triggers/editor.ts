import type { TriggerSettings } from '../../schema/kinds.ts';
import type { TriggerModule } from './trigger.ts';

export const trigger: TriggerModule<TriggerSettings<'editor'>> = {
  start() {
    throw new Error('The editor trigger is not built yet');
  },
};
