import type { Automation } from '../files/automation.ts';
import { ACTION_KINDS, actionKindOf } from '../kinds.ts';
import { currenciesOf } from '../money.ts';
import type { Finding } from '../problem.ts';
import { namesIn } from '../template.ts';
import { eventNamesOf, NOTICE_NAMES, valueNamesOf } from '../value-names.ts';
import { listOf, quoted } from '../words.ts';
import { checkAction } from './actions.ts';
import { checkConditions } from './conditions.ts';
import { checkSteps } from './steps.ts';
import { checkTrigger } from './triggers.ts';
import { checkValues, found } from './values.ts';

function checkQueue({ queue: { key, keep }, when }: Automation): Finding[] {
  if (key === undefined) return [];
  const path = ['queue', 'key'];
  return [
    ...found(path, !keep && '"key" only goes with "keep: latest"'),
    ...found(
      path,
      namesIn(key).length === 0 &&
        '"key" needs a value that tells events apart, such as "{{webhook.body.id}}"',
    ),
    ...checkValues(key, path, eventNamesOf(when)),
  ];
}

/** What the schema alone can't see. What needs other files too is in links.ts. */
export function checkAutomation(automation: Automation): Finding[] {
  const { when, do: action, notify_via: via } = automation;
  const currency = typeof automation.notify === 'object' ? automation.notify.currency : undefined;
  const names = valueNamesOf(automation);
  return [
    ...checkTrigger(when),
    ...checkConditions(automation.only_when, ['only_when'], eventNamesOf(when)),
    ...found(
      ['do'],
      Object.keys(action ?? {}).length > 0 &&
        !actionKindOf(action) &&
        `"do" has no action. Add one of ${listOf(ACTION_KINDS, 'or')}`,
    ),
    ...(action ? checkAction(action, ['do'], names) : []),
    ...(action?.steps
      ? checkSteps({ steps: action.steps, output: action.output }, ['do'], names)
      : found(['do', 'output'], action?.output !== undefined && '"output" only goes with "steps"')),
    ...(via ? checkAction(via, ['notify_via'], NOTICE_NAMES) : []),
    ...checkValues(automation.save?.path, ['save', 'path'], names),
    ...checkQueue(automation),
    ...found(
      ['notify', 'currency'],
      currency !== undefined &&
        currenciesOf(currency).length === 0 &&
        `${quoted(currency)} is not a currency. Use a code such as EUR, or a sign`,
    ),
  ];
}
