import type { Action, Step } from './files/action.ts';
import type { Agent } from './files/agent.ts';
import type { Automation } from './files/automation.ts';
import type { Workflow } from './files/workflow.ts';
import { resolveName, splitKey } from './identity.ts';

/** Finds checked workflows and agents by key. */
export interface Shelf {
  workflow(key: string): Workflow | undefined;
  agent(key: string): Agent | undefined;
}

export interface UsedAction {
  action: Action | Step;
  /** Where its names resolve. */
  scope: string;
  /** The keys that lead to it in the automation's file, or to the action that calls its workflow. */
  path: (string | number)[];
}

/** All that an automation can come to run, through any depth of workflows. */
export interface Uses {
  actions: UsedAction[];
  /** Keys, also of those that are missing. */
  workflows: string[];
  agents: string[];
}

export function usesOf(automation: Automation, scope: string, shelf: Shelf): Uses {
  const actions: UsedAction[] = [];
  const workflows = new Set<string>();
  const agents = new Set<string>();
  const visit = (used: UsedAction): void => {
    const { action, path } = used;
    actions.push(used);
    if (action.agent?.name) agents.add(resolveName(used.scope, action.agent.name));
    if ('steps' in action) {
      action.steps?.forEach((step, index) =>
        visit({ ...used, action: step, path: [...path, 'steps', index] }),
      );
    }
    const key = action.workflow && resolveName(used.scope, action.workflow.name);
    if (!key || workflows.has(key)) return;
    workflows.add(key);
    for (const step of shelf.workflow(key)?.steps ?? [])
      visit({ action: step, scope: splitKey(key).scope, path });
  };
  if (automation.do) visit({ action: automation.do, scope, path: ['do'] });
  if (automation.notify_via) visit({ action: automation.notify_via, scope, path: ['notify_via'] });
  return { actions, workflows: [...workflows], agents: [...agents] };
}

/** The model that each `ask` and `agent` names; undefined stands for the default. */
export function modelsIn(uses: Uses, shelf: Shelf): { model: string | undefined; used: UsedAction }[] {
  return uses.actions.flatMap((used) => {
    const { ask, agent } = used.action;
    if (ask) return [{ model: ask.model, used }];
    if (!agent || agent.acp) return [];
    const file = agent.name === undefined ? undefined : shelf.agent(resolveName(used.scope, agent.name));
    return [{ model: agent.model ?? file?.model, used }];
  });
}
