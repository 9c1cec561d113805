import type { Workflow } from '../../schema/files/workflow.ts';
import type { ActionSettings } from '../../schema/kinds.ts';
import type { Definition } from '../definitions/definition.ts';
import { RunError } from '../run-error.ts';
import { bindInputs } from '../workflows/inputs.ts';
import { previewSteps } from '../workflows/preview.ts';
import { runSteps } from '../workflows/run-steps.ts';
import { withTrail } from '../workflows/trail.ts';
import type { ActionModule, PreviewContext } from './action.ts';

type Settings = ActionSettings<'workflow'>;

/** The workflow, and the context that its steps see: their inputs and the clock, but not the caller's values. */
function enter<Context extends PreviewContext>(
  { name, inputs = {} }: Settings,
  context: Context,
): [Definition<Workflow>, Context] {
  const workflow = context.library.workflow(context.scope, name);
  if (!workflow) throw new RunError('invalid_definition', `The workflow "${name}" is missing or broken`);
  const { fired_at, date, time } = context.values;
  const values = { fired_at, date, time, inputs: bindInputs(workflow, inputs, context.values) };
  return [workflow, { ...context, scope: workflow.scope, values }];
}

export const action: ActionModule<Settings> = {
  async run(settings, parent) {
    const [{ key, id, spec }, context] = enter(settings, withTrail(parent));
    const { callers } = context.trail;
    if (callers.includes(key)) throw new RunError('invalid_definition', `The workflow "${id}" calls itself`);
    return runSteps(spec, { ...context, trail: { ...context.trail, callers: [...callers, key] } });
  },
  async preview(settings, parent) {
    const [{ spec }, context] = enter(settings, parent);
    const inputs = { label: 'Inputs', content: JSON.stringify(context.values.inputs, null, 2) };
    return [inputs, ...(await previewSteps(spec.steps, context))];
  },
};
