import type { ActionSettings } from '../../schema/kinds.ts';
import { previewSteps } from '../workflows/preview.ts';
import { runSteps } from '../workflows/run-steps.ts';
import { withTrail } from '../workflows/trail.ts';
import type { ActionModule } from './action.ts';

export const action: ActionModule<ActionSettings<'steps'>> = {
  run: (steps, context) =>
    runSteps({ steps, output: context.automation.spec.do?.output }, withTrail(context)),
  preview: previewSteps,
};
