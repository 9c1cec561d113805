import type { TriggerSettings } from '../../../schema/kinds.ts';
import type { Values } from '../../../schema/template.ts';
import { keepPolling } from '../polling.ts';
import type { TriggerModule } from '../trigger.ts';
import { LATEST, WatchedFeed } from './watched-feed.ts';

export const trigger: TriggerModule<TriggerSettings<'feed'>> = {
  async start(settings, context) {
    const feeds = [...new Set(settings.url)].map((url) => new WatchedFeed(url, settings, context));
    await keepPolling(context, settings.every, feeds);
    return {};
  },
  runNow: (_settings, { state }) => ({ values: state.get<Values>(LATEST) ?? {} }),
};
