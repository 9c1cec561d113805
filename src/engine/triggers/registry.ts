import type { TriggerKind, TriggerSettings } from '../../schema/kinds.ts';
import type { TriggerModule } from './trigger.ts';

type Loaders = { [Kind in TriggerKind]: () => Promise<{ trigger: TriggerModule<TriggerSettings<Kind>> }> };

const loaders: Loaders = {
  schedule: () => import('./schedule/trigger.ts'),
  folder: () => import('./folder/trigger.ts'),
  webhook: () => import('./webhook/trigger.ts'),
  feed: () => import('./feed/trigger.ts'),
  page: () => import('./page/trigger.ts'),
  stream: () => import('./stream/trigger.ts'),
  run_failed: () => import('./run-failed.ts'),
  app: () => import('./app.ts'),
  editor: () => import('./editor.ts'),
  after: () => import('./after.ts'),
};

const loaded = new Map<TriggerKind, Promise<TriggerModule<unknown>>>();

/** Each kind loads on first use. Pass it the settings of the same kind. */
export function loadTrigger(kind: TriggerKind): Promise<TriggerModule<unknown>> {
  if (!loaded.has(kind))
    loaded.set(
      kind,
      loaders[kind]().then(({ trigger }) => trigger as TriggerModule<unknown>),
    );
  return loaded.get(kind)!;
}
