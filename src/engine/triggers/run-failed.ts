import type { TriggerSettings } from '../../schema/kinds.ts';
import type { TriggerModule } from './trigger.ts';

export const trigger: TriggerModule<TriggerSettings<'run_failed'>> = {
  start() {
    throw new Error('The run_failed trigger is not built yet');
  },
};
