import type { ActionSettings } from '../../schema/kinds.ts';
import { performProgram, previewSurroundings, programOfCommand } from '../processes/program.ts';
import type { ActionModule } from './action.ts';

export const action: ActionModule<ActionSettings<'command'>> = {
  run: async (command, context) => performProgram(programOfCommand(command, context.values), context),
  preview: (command, context) => [
    { label: 'Command', content: programOfCommand(command, context.values).argv },
    ...previewSurroundings(context),
  ],
};
