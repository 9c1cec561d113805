import type { ActionKind, ActionSettings } from '../../schema/kinds.ts';
import type { ActionModule } from './action.ts';

type Loaders = { [Kind in ActionKind]: () => Promise<{ action: ActionModule<ActionSettings<Kind>> }> };

const loaders: Loaders = {
  command: () => import('./command.ts'),
  shell: () => import('./shell.ts'),
  ask: () => import('./ask.ts'),
  agent: () => import('./agent.ts'),
  workflow: () => import('./workflow.ts'),
  steps: () => import('./steps.ts'),
  http: () => import('./http.ts'),
  task: () => import('./task.ts'),
  editor_command: () => import('./editor-command.ts'),
};

const loaded = new Map<ActionKind, Promise<ActionModule<unknown>>>();

/** Each kind loads on first use. Pass it the settings of the same kind. */
export function loadAction(kind: ActionKind): Promise<ActionModule<unknown>> {
  if (!loaded.has(kind))
    loaded.set(
      kind,
      loaders[kind]().then(({ action }) => action as ActionModule<unknown>),
    );
  return loaded.get(kind)!;
}
