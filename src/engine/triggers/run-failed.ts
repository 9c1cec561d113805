import { HOME_SCOPE, resolveName, splitKey } from '../../schema/identity.ts';
import type { TriggerSettings } from '../../schema/kinds.ts';
import type { EndedRun } from '../services.ts';
import { followRuns } from './follow-runs.ts';
import type { TriggerModule } from './trigger.ts';

export const trigger: TriggerModule<TriggerSettings<'run_failed'>> = {
  start({ automations, workflows }, context) {
    const { key, scope } = context.automation;
    const names = (list: string[] | undefined, other: string): boolean =>
      list?.some((name) => resolveName(scope, name) === other) ?? false;

    function concerns({ run, workflows: used }: EndedRun): boolean {
      if (run.status !== 'failed' || run.key === key) return false;
      if (automations ?? workflows)
        return names(automations, run.key) || used.some((workflow) => names(workflows, workflow));
      // A notice that could not be carried shows on the run that it was about.
      if (run.automation.startsWith('notices/')) return false;
      // A project's handler is not shown the user's other failures unless it names them.
      return scope === HOME_SCOPE || splitKey(run.key).scope === scope;
    }

    return followRuns(context, (ended) => {
      if (!concerns(ended)) return undefined;
      const { automation, error, reason, id } = ended.run;
      const failure = {
        automation,
        error,
        reason,
        run_id: id,
        output: ended.failure?.output ?? '',
        step: ended.failure?.step,
      };
      return { failure, text: `${automation} failed: ${error}` };
    });
  },
};
