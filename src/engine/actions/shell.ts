import type { ActionSettings } from '../../schema/kinds.ts';
import { performProgram, previewSurroundings, programOfScript } from '../processes/program.ts';
import type { ActionModule } from './action.ts';

export const action: ActionModule<ActionSettings<'shell'>> = {
  run: async (script, context) => performProgram(programOfScript(script), context),
  preview: (script, context) => [
    { label: 'Script', content: programOfScript(script).text },
    ...previewSurroundings(context),
  ],
};
