import { join } from 'node:path';
import { HOME_SCOPE, splitKey } from '../../schema/identity.ts';
import type { Values } from '../../schema/template.ts';
import { wallClock, zoneOf } from '../../schema/zoned-time.ts';
import { watchedFolderOf, type AutomationDefinition } from '../definitions/definition.ts';
import type { Plan } from '../definitions/plan.ts';
import { hashOf } from '../disk.ts';
import { questionsFor } from '../notify/rule.ts';
import type { Services } from '../services.ts';
import type { PreviewContext } from './action.ts';

/** A folder in the home for what an automation keeps between runs. It goes when the automation is deleted. */
export function keptFolderOf(home: string, key: string, purpose: 'work' | 'memory'): string {
  const { scope, id } = splitKey(key);
  const name = scope === HOME_SCOPE ? id : `${id}@${hashOf(scope).slice(0, 8)}`;
  return join(home, purpose, name.replace('/', '@'));
}

export function defaultCwdOf(automation: AutomationDefinition, home: string): string {
  const { key, scope } = automation;
  return watchedFolderOf(automation) ?? (scope === HOME_SCOPE ? keptFolderOf(home, key, 'work') : scope);
}

/** An event's values, with those that every run has. */
export function valuesFor({ automation, readsPrevious }: Plan, event: Values, services: Services): Values {
  const firedAt = typeof event.fired_at === 'string' ? Date.parse(event.fired_at) : services.clock.now();
  const previous = readsPrevious ? services.runs.lastSuccess(automation.key) : undefined;
  return {
    ...wallClock(firedAt, zoneOf(automation.spec)),
    ...(previous && { previous: { result: previous.result, finished_at: previous.finished_at } }),
    ...event,
  };
}

/** What an automation's own action starts from. */
export function rootContextOf(plan: Plan, event: Values, services: Services): PreviewContext {
  const { automation, shelves } = plan;
  return {
    services,
    automation,
    library: shelves,
    scope: automation.scope,
    values: valuesFor(plan, event, services),
    surroundings: { allow_untrusted_input: automation.spec.allow_untrusted_input },
    cwd: defaultCwdOf(automation, services.home),
    questions: questionsFor(automation, services),
  };
}
