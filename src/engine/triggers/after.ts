import { resolveName } from '../../schema/identity.ts';
import type { TriggerSettings } from '../../schema/kinds.ts';
import { printValue } from '../../schema/template.ts';
import { followRuns } from './follow-runs.ts';
import type { TriggerModule } from './trigger.ts';

export const trigger: TriggerModule<TriggerSettings<'after'>> = {
  start({ automation: name }, context) {
    const key = resolveName(context.automation.scope, name);
    return followRuns(context, ({ run, result }) =>
      run.key === key && run.status === 'ran' && run.cause !== 'reply'
        ? { after: { result, automation: run.automation, run_id: run.id }, text: printValue(result) }
        : undefined,
    );
  },
};
