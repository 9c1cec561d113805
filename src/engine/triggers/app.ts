import type { TriggerSettings } from '../../schema/kinds.ts';
import { emitOrRecord } from './follow-runs.ts';
import type { TriggerContext, TriggerModule } from './trigger.ts';

type AppEvent = TriggerSettings<'app'>['events'][number];

const TEXTS: Record<AppEvent, string> = {
  started: 'Unprompted started',
  enabled: 'The automation was turned on',
  changed: 'The automation was changed',
};

/**
 * `started` comes once in a sitting, which lasts through takeovers until the last window or service is
 * gone. A workspace's automation gets it when its folder is first opened in that sitting.
 */
function isNewSitting({ services, state, withScope }: TriggerContext): boolean {
  const { sitting } = services.automations;
  if (state.get('sitting') === sitting) return false;
  state.set('sitting', sitting);
  return withScope;
}

export const trigger: TriggerModule<TriggerSettings<'app'>> = {
  async start({ events }, context) {
    const { news } = context;
    await context.commit((intake) => {
      const happened: Record<AppEvent, boolean> = {
        started: isNewSitting(context),
        enabled: news === 'enabled' || news === 'created',
        changed: news === 'changed',
      };
      const event = events.find((name) => happened[name]);
      // An automation that edits its own file would otherwise never stop.
      const counts = event === 'started' ? undefined : context.services.queue.recent.inherited();
      if (event) emitOrRecord(intake, { values: { app: { reason: event }, text: TEXTS[event] }, counts });
    });
    return {};
  },
};
